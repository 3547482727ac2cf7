/* Prints true if GSL's product and Cholesky factor of a matrix lead back to it. */
#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 150 };

int main(void) {
    gsl_matrix *lower = gsl_matrix_calloc(N, N), *square = gsl_matrix_alloc(N, N);
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++)
            gsl_matrix_set(lower, i, j, i == j ? N : sin(i * j));
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, lower, lower, 0, square);
    gsl_linalg_cholesky_decomp1(square);
    bool right = true;
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++)
            right &= fabs(gsl_matrix_get(square, i, j) - gsl_matrix_get(lower, i, j)) < 1e-11;
    puts(right ? "true" : "false");
    gsl_matrix_free(lower);
    gsl_matrix_free(square);
    return 0;
}
