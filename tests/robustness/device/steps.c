/* The device's LAPACK steps, which OpenBLAS computes. */
#include "device.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* C is the main result. */
enum { SCRATCH = C + 1, INFO, VALUES };

struct describing {
    gpublas_device *device;
    struct submission submission;
};

static void touch(struct describing *d, int which, const void *memory, int64_t offset, struct access access) {
    access.start = memory_resolve(d->device->index, memory, offset, &access);
    d->submission.accesses[which] = access;
}

static void matrix(struct describing *d, int which, gpublas_matrix matrix, int64_t rows, int64_t columns,
                   bool writes) {
    int64_t size = (int64_t)gpublas_type_size(d->submission.step.type);
    REQUIRE(rows > 0 && columns > 0 && matrix.ld >= rows,
            "a step's matrices are not empty, and fit their leading dimensions");
    touch(d, which, matrix.memory, matrix.offset * size,
          (struct access){NULL, rows * size, matrix.ld * size, columns, writes});
}

static void integers(struct describing *d, int which, gpublas_int64s integers, int64_t count, bool writes) {
    touch(d, which, integers.memory, 8 * integers.offset,
          (struct access){NULL, 8 * count, 8 * count, 1, writes});
}

static void reals(struct describing *d, gpublas_reals reals, int64_t count) {
    int64_t size = gpublas_type_is_double(d->submission.step.type) ? 8 : 4;
    touch(d, VALUES, reals.memory, size * reals.offset,
          (struct access){NULL, size * count, size * count, 1, true});
}

static int64_t shorter(int64_t m, int64_t n) {
    return m < n ? m : n;
}

static void describe_matrices(struct describing *d, const gpublas_step *s) {
    switch (s->routine) {
    case GPUBLAS_ADD:
        if (s->add.alpha != 0)
            matrix(d, A, s->add.a, s->add.trans == 'N' ? s->add.m : s->add.n,
                   s->add.trans == 'N' ? s->add.n : s->add.m, false);
        matrix(d, C, s->add.c, s->add.m, s->add.n, true);
        break;
    case GPUBLAS_GETRF:
        matrix(d, C, s->getrf.a, s->getrf.m, s->getrf.n, true);
        integers(d, B, s->getrf.pivots, shorter(s->getrf.m, s->getrf.n), true);
        break;
    case GPUBLAS_GETRS:
        matrix(d, A, s->getrs.a, s->getrs.n, s->getrs.n, false);
        integers(d, B, s->getrs.pivots, s->getrs.n, false);
        matrix(d, C, s->getrs.b, s->getrs.n, s->getrs.right_sides, true);
        break;
    case GPUBLAS_POTRF:
        matrix(d, C, s->potrf.a, s->potrf.n, s->potrf.n, true);
        break;
    case GPUBLAS_GEQRF:
        matrix(d, C, s->geqrf.a, s->geqrf.m, s->geqrf.n, true);
        matrix(d, B, s->geqrf.tau, shorter(s->geqrf.m, s->geqrf.n), 1, true);
        break;
    case GPUBLAS_ORGQR:
        matrix(d, C, s->orgqr.a, s->orgqr.m, s->orgqr.n, true);
        matrix(d, B, s->orgqr.tau, s->orgqr.k, 1, false);
        break;
    case GPUBLAS_ORMQR:
        matrix(d, A, s->ormqr.a, s->ormqr.m, s->ormqr.k, false);
        matrix(d, B, s->ormqr.tau, s->ormqr.k, 1, false);
        matrix(d, C, s->ormqr.c, s->ormqr.m, s->ormqr.n, true);
        break;
    case GPUBLAS_SYEVD:
        matrix(d, C, s->syevd.a, s->syevd.n, s->syevd.n, true);
        reals(d, s->syevd.values, s->syevd.n);
        break;
    case GPUBLAS_GESVD:
    case GPUBLAS_GESVDP:
        matrix(d, A, s->gesvd.a, s->gesvd.n, s->gesvd.n, true);
        matrix(d, B, s->gesvd.v, s->gesvd.n, s->gesvd.n, true);
        matrix(d, C, s->gesvd.u, s->gesvd.n, s->gesvd.n, true);
        reals(d, s->gesvd.values, s->gesvd.n);
        break;
    case GPUBLAS_GEEV:
        matrix(d, A, s->geev.a, s->geev.n, s->geev.n, true);
        matrix(d, VALUES, s->geev.values, (gpublas_type_is_complex(s->type) ? 1 : 2) * s->geev.n, 1, true);
        matrix(d, C, s->geev.vectors, s->geev.n, s->geev.n, true);
        break;
    default:
        breach("only steps are run as steps");
    }
}

struct submission step_describe(gpublas_device *device, const gpublas_step *step) {
    struct describing d = {device, {.action = RUN, .is_step = true, .step = *step}};
    describe_matrices(&d, step);
    if (step->routine == GPUBLAS_ADD)
        return d.submission;
    REQUIRE(step->scratch.bytes >= SCRATCH_BYTES && step->scratch.offset % 256 == 0,
            "a step gets the scratch that it asked for");
    touch(&d, SCRATCH, step->scratch.memory, (int64_t)step->scratch.offset,
          (struct access){NULL, SCRATCH_BYTES, SCRATCH_BYTES, 1, true});
    integers(&d, INFO, step->info, 1, true);
    return d.submission;
}

static void add(const gpublas_step *s, const char *a, char *c) {
    for (int64_t j = 0; j < s->add.n; j++)
        for (int64_t i = 0; i < s->add.m; i++) {
            double complex value =
                s->add.alpha == 0
                    ? 0
                    : load(s->type, a, s->add.trans == 'N' ? i + j * s->add.a.ld : j + i * s->add.a.ld);
            value = s->add.alpha * (s->add.trans == 'C' ? conj(value) : value);
            store(s->type, c, i + j * s->add.c.ld,
                  s->add.beta == 0 ? value : value + s->add.beta * load(s->type, c, i + j * s->add.c.ld));
        }
}

/* What a LAPACK call needs beside its matrices. Little-endian, so 64-bit sizes serve as 32-bit ones. */
struct computing {
    const gpublas_step *step;
    bool is_complex;
    char *a, *b, *c, *values;
    void *work, *rwork;
    int32_t *iwork, info;
    int64_t length;
};

#define CALL(real_name, complex_name, ...)                                                                   \
    routine_of(x, real_name, complex_name)(__VA_ARGS__, &x->info, (size_t)1, (size_t)1)

static library_routine *routine_of(const struct computing *x, const char *real_name,
                                   const char *complex_name) {
    return library_find("sdcz"[x->step->type], x -> is_complex ? complex_name : real_name);
}

/* As cuSOLVER's, the quick method gives up on a matrix that is close to singular. */
static void decompose(struct computing *x) {
    const gpublas_step *s = x->step;
    const int64_t *n = &s->gesvd.n;
    if (x->is_complex)
        CALL("", "gesvd", "A", "A", n, n, x->a, &s->gesvd.a.ld, x->values, x->c, &s->gesvd.u.ld, x->b,
             &s->gesvd.v.ld, x->work, &x->length, x->rwork);
    else
        CALL("gesvd", "", "A", "A", n, n, x->a, &s->gesvd.a.ld, x->values, x->c, &s->gesvd.u.ld, x->b,
             &s->gesvd.v.ld, x->work, &x->length);
    if (s->routine == GPUBLAS_GESVD)
        return;
    for (int64_t j = 0; j < *n; j++)
        for (int64_t i = 0; i <= j; i++) {
            double complex upper = load(s->type, x->b, i + j * s->gesvd.v.ld),
                           lower = load(s->type, x->b, j + i * s->gesvd.v.ld);
            store(s->type, x->b, i + j * s->gesvd.v.ld, conj(lower));
            store(s->type, x->b, j + i * s->gesvd.v.ld, conj(upper));
        }
    gpublas_type real = gpublas_type_is_double(s->type) ? GPUBLAS_D : GPUBLAS_S;
    x->info |= creal(load(real, x->values, *n - 1)) <
               100 * (real == GPUBLAS_D ? DBL_EPSILON : FLT_EPSILON) * creal(load(real, x->values, 0));
}

static void diagonalize(struct computing *x) {
    const gpublas_step *s = x->step;
    const int64_t *length = &x->length, one = 1;
    if (s->routine == GPUBLAS_SYEVD && x->is_complex)
        CALL("", "heevd", "V", &s->syevd.uplo, &s->syevd.n, x->c, &s->syevd.a.ld, x->values, x->work, length,
             x->rwork, length, x->iwork, length);
    else if (s->routine == GPUBLAS_SYEVD)
        CALL("syevd", "", "V", &s->syevd.uplo, &s->syevd.n, x->c, &s->syevd.a.ld, x->values, x->work, length,
             x->iwork, length);
    else if (x->is_complex)
        CALL("", "geev", "N", "V", &s->geev.n, x->a, &s->geev.a.ld, x->values, NULL, &one, x->c,
             &s->geev.vectors.ld, x->work, length, x->rwork);
    else
        CALL("geev", "", "N", "V", &s->geev.n, x->a, &s->geev.a.ld, x->values,
             x->values + s->geev.n * gpublas_type_size(s->type), NULL, &one, x->c, &s->geev.vectors.ld,
             x->work, length);
}

static void compute(struct computing *x) {
    const gpublas_step *s = x->step;
    switch (s->routine) {
    case GPUBLAS_GETRF:
        CALL("getrf", "getrf", &s->getrf.m, &s->getrf.n, x->c, &s->getrf.a.ld, x->iwork);
        for (int64_t i = 0; i < shorter(s->getrf.m, s->getrf.n); i++)
            ((int64_t *)x->b)[i] = x->iwork[i];
        break;
    case GPUBLAS_GETRS:
        for (int64_t i = 0; i < s->getrs.n; i++)
            x->iwork[i] = (int32_t)((int64_t *)x->b)[i];
        CALL("getrs", "getrs", &s->getrs.trans, &s->getrs.n, &s->getrs.right_sides, x->a, &s->getrs.a.ld,
             x->iwork, x->c, &s->getrs.b.ld);
        break;
    case GPUBLAS_POTRF:
        CALL("potrf", "potrf", &s->potrf.uplo, &s->potrf.n, x->c, &s->potrf.a.ld);
        break;
    case GPUBLAS_GEQRF:
        CALL("geqrf", "geqrf", &s->geqrf.m, &s->geqrf.n, x->c, &s->geqrf.a.ld, x->b, x->work, &x->length);
        break;
    case GPUBLAS_ORGQR:
        CALL("orgqr", "ungqr", &s->orgqr.m, &s->orgqr.n, &s->orgqr.k, x->c, &s->orgqr.a.ld, x->b, x->work,
             &x->length);
        break;
    case GPUBLAS_ORMQR:
        CALL("ormqr", "unmqr", "L", &s->ormqr.trans, &s->ormqr.m, &s->ormqr.n, &s->ormqr.k, x->a,
             &s->ormqr.a.ld, x->b, x->c, &s->ormqr.c.ld, x->work, &x->length);
        break;
    case GPUBLAS_GESVD:
    case GPUBLAS_GESVDP:
        decompose(x);
        break;
    default:
        diagonalize(x);
    }
}

void step_compute(const struct submission *submission) {
    const struct access *accesses = submission->accesses;
    struct computing x = {&submission->step, gpublas_type_is_complex(submission->step.type),
                          accesses[A].start, accesses[B].start,
                          accesses[C].start, .values = accesses[VALUES].start};
    if (x.step->routine == GPUBLAS_ADD) {
        add(x.step, x.a, x.c);
        return;
    }
    int64_t rows = accesses[C].width / (int64_t)gpublas_type_size(x.step->type),
            columns = accesses[C].columns;
    x.length = 3 * shorter(rows, columns) * shorter(rows, columns) + 80 * (rows + columns) + 5000;
    x.work = calloc(x.length, sizeof(double complex));
    x.rwork = calloc(x.length, sizeof(double));
    x.iwork = calloc(x.length, sizeof *x.iwork);
    compute(&x);
    *(int64_t *)accesses[INFO].start = x.info;
    free(x.work);
    free(x.rwork);
    free(x.iwork);
}
