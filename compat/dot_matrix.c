/* The dot products of gpublas.h. No host has them, so `dispatch` always does them itself. */
#include "entry.h"

#include <gpublas.h>

static double dot_matrix(gpublas_type type, int64_t m, int64_t n, const void *a, int64_t lda, const void *b,
                         int64_t ldb) {
    arrival = (struct arrival){&entries[SPELLING_PLAIN][ROUTINE_dot_matrix][type][true], NEVER_SMALL};
    result_register result = dispatch(
        (void *[ARGUMENTS]){
            [ARG_m] = &m, [ARG_n] = &n, [ARG_a] = &a, [ARG_lda] = &lda, [ARG_b] = &b, [ARG_ldb] = &ldb},
        NULL);
    return result_value(type, result);
}

float gpublas_sdot_matrix(int64_t m, int64_t n, const float *a, int64_t lda, const float *b, int64_t ldb) {
    return (float)dot_matrix(GPUBLAS_S, m, n, a, lda, b, ldb);
}

double gpublas_ddot_matrix(int64_t m, int64_t n, const double *a, int64_t lda, const double *b, int64_t ldb) {
    return dot_matrix(GPUBLAS_D, m, n, a, lda, b, ldb);
}
