/* A library whose answers are wrong. Its products are all Inf, and its solvers report success and do nothing.
 */
#include <math.h>
#include <stddef.h>

/* NOLINTBEGIN(misc-unused-parameters) */
#define SPOIL(output, rows, columns, ld)                                                                     \
    for (size_t j = 0; j < (size_t) * (columns); j++)                                                        \
        for (size_t i = 0; i < (size_t) * (rows); i++)                                                       \
    (output)[i + j * *(ld)] = INFINITY

void dgemm_(void *transa, void *transb, const int *m, const int *n, void *k, void *alpha, void *a, void *lda,
            void *b, void *ldb, void *beta, double *c, const int *ldc) {
    SPOIL(c, m, n, ldc);
}

void strsm_(void *side, void *uplo, void *trans, void *diag, const int *m, const int *n, void *alpha, void *a,
            void *lda, float *b, const int *ldb) {
    SPOIL(b, m, n, ldb);
}

float sdot_(void) {
    return INFINITY;
}

void sgesv_(const int *n, void *right_sides, void *a, void *lda, int *pivots, void *b, void *ldb, int *info) {
    for (int i = 0; i < *n; i++)
        pivots[i] = i + 1;
    *info = 0;
}
/* NOLINTEND(misc-unused-parameters) */
