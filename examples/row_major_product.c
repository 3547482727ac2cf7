/* The product of two row-major matrices.
 *
 *     cc row_major_product.c $(pkg-config --cflags --libs gpublas) */
#include <cblas.h>
#include <stdio.h>

int main(void) {
    const float a[] = {2, 3, 1, 4}, b[] = {1, 2, 3, 4};
    float c[4];
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, b, 2, 0, c, 2);
    printf("[[%g, %g], [%g, %g]]\n", c[0], c[1], c[2], c[3]);
    return 0;
}
