#include "lapack/streamed.h"

#include "call/op.h"
#include "host/run.h"
#include "lapack/backup.h"
#include "offload/offload.h"

#include <math.h>
#include <stdlib.h>

struct solving {
    gpublas_type type;
    const struct device_set *devices;
    struct blas *host;
    struct factors triangles;
    struct view b;
    bool is_transposed;
    struct backup backup;
    int64_t *pivots;
    char *probes;
};

enum probe_matrix { WEIGHTS, NORM, WANTED, GOT, PROBE_MATRICES };

static struct view probe_matrix(const struct solving *s, enum probe_matrix which) {
    int64_t ld = max_int(s->b.rows, s->b.columns);
    return view_dense((gpublas_matrix){s->probes, which * ld * PROBES, ld, 0, false},
                      which == WEIGHTS ? s->b.columns : s->b.rows, PROBES);
}

static void weigh_columns(const struct solving *s, enum probe_matrix result) {
    gpublas_op op = operation_on(s->type, GPUBLAS_GEMM, s->b, probe_matrix(s, result));
    op.b = probe_matrix(s, WEIGHTS).matrix;
    host_run(s->host, &op);
}

static void multiply_by_factors(const struct solving *s, enum probe_matrix which) {
    const struct view *triangles[] = {&s->triangles.right, &s->triangles.left};
    for (int i = !s->triangles.right.rows; i < COUNT_OF(triangles); i++) {
        gpublas_op op = operation_on(s->type, GPUBLAS_TRMM, *triangles[i], probe_matrix(s, which));
        host_run(s->host, &op);
    }
}

static enum outcome solve_with(const struct solving *s, struct view triangle) {
    gpublas_op op = operation_on(s->type, GPUBLAS_TRSM, triangle, s->b);
    return triangle.rows ? offload_level3(&op, s->devices, s->host) : OUTCOME_DONE;
}

static enum outcome solve_and_check(struct solving *s) {
    int64_t n = s->b.rows;
    fill_at_random(s->type, probe_matrix(s, WEIGHTS), 1);
    fill_at_random(s->type, probe_matrix(s, NORM), 2);
    multiply_by_factors(s, NORM);
    exchange_rows(s->type, s->b, s->is_transposed ? NULL : s->pivots, n, false);
    weigh_columns(s, WANTED);
    double norm = square_root((double)n) * largest_element(s->type, probe_matrix(s, NORM));
    enum outcome outcome = outcome_of_scale(s->type, norm);
    outcome =
        outcome ? outcome : outcome_of_scale(s->type, largest_element(s->type, probe_matrix(s, WANTED)));
    outcome = outcome ? outcome : solve_with(s, s->triangles.left);
    outcome = outcome ? outcome : solve_with(s, s->triangles.right);
    if (outcome)
        return outcome;
    weigh_columns(s, GOT);
    norm *= largest_element(s->type, probe_matrix(s, GOT));
    multiply_by_factors(s, GOT);
    exchange_rows(s->type, s->b, s->is_transposed ? s->pivots : NULL, n, true);
    return agree(s->type, probe_matrix(s, GOT), probe_matrix(s, WANTED), n, norm) ? OUTCOME_DONE
                                                                                  : OUTCOME_INACCURATE;
}

static enum outcome solve_or_restore(struct solving *s, const struct call *call) {
    if (!s->probes || !s->backup.copy)
        return OUTCOME_NO_MEMORY;
    if (call->at[ARG_ipiv] && !read_pivots(call, s->pivots))
        return OUTCOME_UNSUPPORTED;
    enum outcome outcome = is_given_a_zero_pivot(call) ? OUTCOME_SINGULAR : solve_and_check(s);
    if (outcome)
        backup_restore(&s->backup);
    return outcome;
}

enum outcome solve_streamed(const struct call *call, const struct device_set *devices, struct blas *host) {
    char trans = given_trans(call);
    struct view b = host_matrix(call, ARG_b, call_integer(call, ARG_n), call_integer(call, ARG_nrhs));
    struct solving s = {
        call->type,
        devices,
        host,
        factors_transposed(call->type, factors_in(call, given_matrix(call), NULL), trans),
        b,
        trans != 'N',
        .backup = {.type = call->type, .of = b},
        .pivots = call->at[ARG_ipiv] ? malloc(b.rows * sizeof *s.pivots) : NULL,
        .probes = malloc(max_int(b.rows, b.columns) * PROBE_MATRICES * PROBES * type_size(call->type))};
    backup_take(&s.backup);
    enum outcome outcome = solve_or_restore(&s, call);
    backup_free(&s.backup);
    free(s.pivots);
    free(s.probes);
    return outcome;
}
