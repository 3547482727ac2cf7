/* Prints 3 2, from a LAPACK call and a BLAS call. */
#include <stdio.h>

void dgesv_(), dgemm_();

int main(void) {
    double a = 2, b = 6, c, one = 1, zero = 0;
    int n = 1, pivot, info;
    dgesv_(&n, &n, &a, &n, &pivot, &b, &n, &info);
    dgemm_("N", "N", &n, &n, &n, &one, &a, &n, &one, &n, &zero, &c, &n);
    printf("%g %g\n", b, c);
    return info;
}
