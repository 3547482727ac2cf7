#include "lapack/given.h"

bool has_valid_factors(const struct call *call) {
    return (!call->at[ARG_uplo] || letter_is(call, ARG_uplo, "UL")) &&
           (!call->at[ARG_diag] || letter_is(call, ARG_diag, "NU")) &&
           has_matrix(call, ARG_a, amount(call, ARG_n), amount(call, ARG_n));
}

double triangle_count(const struct call *call) {
    return call->at[ARG_diag] ? 1 : 2;
}

double given_elements(const struct call *call) {
    return amount(call, ARG_n) * amount(call, ARG_n) / (call->at[ARG_uplo] ? 2 : 1);
}

char given_trans(const struct call *call) {
    return (char)(call->at[ARG_trans] ? call_letter(call, ARG_trans) : 'N');
}

struct view given_matrix(const struct call *call) {
    struct view a = host_matrix(call, ARG_a, call_integer(call, ARG_n), call_integer(call, ARG_n));
    return call->at[ARG_uplo]
               ? triangle(a, call_letter(call, ARG_uplo), letter_is(call, ARG_diag, "U") ? 'U' : 'N')
               : a;
}

struct factors factors_in(const struct call *call, struct view a, int64_t *pivots) {
    if (call->at[ARG_diag])
        return (struct factors){.left = a};
    return call->at[ARG_uplo] ? cholesky_factors(call->type, a) : lu_factors(a, pivots);
}

bool read_pivots(const struct call *call, int64_t *pivots) {
    int64_t n = call_integer(call, ARG_n);
    for (int64_t i = 0; pivots && i < n; i++)
        pivots[i] = call_integer_at(call, ARG_ipiv, i);
    return are_pivots(pivots, n, n);
}

bool is_given_a_zero_pivot(const struct call *call) {
    struct view a = given_matrix(call);
    for (int64_t i = 0; i < a.rows && !a.unit; i++)
        if (view_load(&a, call->type, i, i) == 0)
            return true;
    return false;
}

struct factors upload_factors(struct job *job, const struct call *call, unsigned use) {
    int64_t *pivots =
        call->at[ARG_ipiv] ? job_host_memory(job, call_integer(call, ARG_n) * (int64_t)sizeof *pivots) : NULL;
    job_require(job, !is_given_a_zero_pivot(call), OUTCOME_SINGULAR);
    job_require(job, !call->at[ARG_ipiv] || read_pivots(call, pivots), OUTCOME_UNSUPPORTED);
    return factors_in(call, job_input(job, given_matrix(call), use).device, job_is_well(job) ? pivots : NULL);
}
