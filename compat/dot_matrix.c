/* The dot products of gpublas.h. No host has them, so `dispatch` always does them itself. */
#include "entry.h"

#include <gpublas.h>

float gpublas_sdot_matrix(int64_t m, int64_t n, const float *a, int64_t lda, const float *b, int64_t ldb) {
    static struct entry entry = {&unbound, &plain_spelling, SIGNATURE_dot_matrix, GPUBLAS_S, true, NULL};
    return NEXT(gpublas_sdot_matrix, &entry, NEVER_SMALL)(m, n, a, lda, b, ldb);
}

double gpublas_ddot_matrix(int64_t m, int64_t n, const double *a, int64_t lda, const double *b, int64_t ldb) {
    static struct entry entry = {&unbound, &plain_spelling, SIGNATURE_dot_matrix, GPUBLAS_D, true, NULL};
    return NEXT(gpublas_ddot_matrix, &entry, NEVER_SMALL)(m, n, a, lda, b, ldb);
}
