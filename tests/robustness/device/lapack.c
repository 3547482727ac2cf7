/* The device's LAPACK. It works in double complex with unblocked routines, because those call nothing that
 * gpublas catches. */
#include "device.h"

#include <stdlib.h>
#include <string.h>

struct dense {
    gpublas_type type;
    struct access access;
    int64_t rows;
    double complex *values;
};

static void exchange(const struct dense *dense, bool back) {
    for (int64_t j = 0; j < dense->access.columns; j++)
        for (int64_t i = 0; i < dense->rows; i++) {
            char *column = dense->access.start + j * dense->access.pitch;
            if (back)
                store(dense->type, column, i, dense->values[i + j * dense->rows]);
            else
                dense->values[i + j * dense->rows] = load(dense->type, column, i);
        }
}

static struct dense widen(gpublas_type type, struct access access) {
    struct dense dense = {type, access, access.width / (int64_t)gpublas_type_size(type), NULL};
    dense.values = calloc(dense.rows * access.columns + 1, sizeof *dense.values);
    exchange(&dense, false);
    return dense;
}

static void narrow(const struct dense *dense) {
    if (dense->access.writes)
        exchange(dense, true);
    free(dense->values);
}

#define CALL(name, ...) library_find('z', name)(__VA_ARGS__)

static void invert(const gpublas_op *op, double complex *c, const char *pivots, int32_t *info) {
    double complex *inverse = calloc(op->n * op->n, sizeof *inverse);
    for (int64_t i = 0; i < op->n; i++)
        inverse[i + i * op->n] = 1;
    CALL("getrs", "N", &op->n, &op->n, c, &op->n, pivots, inverse, &op->n, info);
    memcpy(c, inverse, op->n * op->n * sizeof *c);
    free(inverse);
}

static void solve_cholesky(const gpublas_op *op, const double complex *a, double complex *c) {
    for (const char *trans = op->uplo == 'U' ? "CN" : "NC"; *trans; trans++)
        CALL("trsm", "L", &op->uplo, trans, "N", &op->m, &op->n, &(double complex){1}, a, &op->m, c, &op->m);
}

/* The steps of heev, which itself would call ungqr. */
static void diagonalise(const gpublas_op *op, double complex *c, char *eigenvalues, double complex *work,
                        int32_t *info) {
    const int64_t n = op->n, rest = n - 1;
    double *values = calloc(4 * n, sizeof *values);
    double complex *lower = calloc(n * n + n, sizeof *lower), *tau = lower + n * n;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            lower[i + j * n] = op->uplo == 'L' ? c[i + j * n] : conj(c[j + i * n]);
    CALL("hetd2", "L", &n, lower, &n, values, values + n, tau, info);
    CALL("steqr", op->job == 'V' ? "I" : "N", &n, values, values + n, c, &n, values + 2 * n, info);
    if (op->job == 'V')
        CALL("unm2r", "L", "N", &rest, &n, &rest, lower + 1, &n, tau, c + 1, &n, work, &(int32_t){0});
    free(lower);
    for (int64_t i = 0; i < op->n; i++)
        store(gpublas_type_is_double(op->type) ? GPUBLAS_D : GPUBLAS_S, eigenvalues, i, values[i]);
    free(values);
}

void lapack_compute(const struct submission *submission) {
    const gpublas_op *op = &submission->op;
    const struct access *accesses = submission->accesses;
    bool has_tau = op->routine == GPUBLAS_GEQRF || op->routine == GPUBLAS_ORGQR;
    struct dense a = widen(op->type, accesses[A]), c = widen(op->type, accesses[C]),
                 tau = widen(op->type, has_tau ? accesses[B] : (struct access){0});
    double complex *work = calloc(2 * op->n, sizeof *work);
    int32_t info = 0;
    if (op->routine == GPUBLAS_GETRF)
        CALL("getrf", &op->m, &op->n, c.values, &op->m, accesses[B].start, &info);
    else if (op->routine == GPUBLAS_GETRS)
        CALL("getrs", &op->transa, &op->m, &op->n, a.values, &op->m, accesses[B].start, c.values, &op->m,
             &info);
    else if (op->routine == GPUBLAS_GETRI)
        invert(op, c.values, accesses[B].start, &info);
    else if (op->routine == GPUBLAS_POTRF)
        CALL("potrf", &op->uplo, &op->n, c.values, &op->n, &info);
    else if (op->routine == GPUBLAS_POTRS)
        solve_cholesky(op, a.values, c.values);
    else if (op->routine == GPUBLAS_GEQRF)
        CALL("geqr2", &op->m, &op->n, c.values, &op->m, tau.values, work, &info);
    else if (op->routine == GPUBLAS_ORGQR)
        CALL("ung2r", &op->m, &op->n, &op->k, c.values, &op->m, tau.values, work, &info);
    else
        diagonalise(op, c.values, accesses[B].start, work, &info);
    memcpy(accesses[WORK].start, &info, sizeof info);
    narrow(&a);
    narrow(&c);
    narrow(&tau);
    free(work);
}
