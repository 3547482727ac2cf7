/* Two products in one call, through arrays of pointers. Prints each result's rows.
 *
 *     cc pointer_batch.c $(pkg-config --cflags --libs gpublas) */
#include <gpublas/batch.h>
#include <stdio.h>

enum { N = 4, BATCH = 2 };

int main(void) {
    float a[N][N], b[N][N], first[N][N], second[N][N];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            a[i][j] = (float)i;
            b[i][j] = (float)i + 4;
        }
    const float *as[BATCH] = {*a, *a}, *bs[BATCH] = {*b, *b};
    float *cs[BATCH] = {*first, *second};

    /* Each of these has a value for each group of equal shapes, and there is one group. */
    const enum CBLAS_TRANSPOSE plain[] = {CblasNoTrans};
    const int n[] = {N}, products[] = {BATCH};
    const float alpha[] = {1}, beta[] = {0};
    cblas_sgemm_batch(CblasRowMajor, plain, plain, n, n, n, alpha, as, n, bs, n, beta, cs, n, 1, products);

    for (int product = 0; product < BATCH; product++)
        for (const float *row = cs[product]; row < cs[product] + N * N; row += N)
            printf("%g %g %g %g\n", row[0], row[1], row[2], row[3]);
    return 0;
}
