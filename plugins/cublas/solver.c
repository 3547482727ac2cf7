/* Factorizations as cuSOLVER calls. The library is large, so it is loaded only when first needed.
 *
 * `work` holds LAPACK's info, then a scratch matrix where one is needed, then cuSOLVER's own workspace. */
#include "device.h"

#include <cusolverDn.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#define QUOTE_EXPANDED(text) #text
#define QUOTE(text) QUOTE_EXPANDED(text)

enum { ALIGNMENT = 256 };

typedef cusolverStatus_t function();

static struct {
    function *create, *set_stream;
    function *run[GPUBLAS_ROUTINES][GPUBLAS_TYPES], *measure[GPUBLAS_ROUTINES][GPUBLAS_TYPES];
    char problem[256];
} library;

static function *find(void *handle, gpublas_type type, const char *routine, const char *suffix) {
    char name[64];
    snprintf(name, sizeof name, "cusolverDn%c%s%s", "SDCZ"[type], routine, suffix);
    return (function *)dlsym(handle, name);
}

static void load(void) {
    static const char *const names[GPUBLAS_ROUTINES][2] = {
        [GPUBLAS_GETRF] = {"getrf", "getrf"}, [GPUBLAS_GETRS] = {"getrs", "getrs"},
        [GPUBLAS_GETRI] = {"getrs", "getrs"}, [GPUBLAS_POTRF] = {"potrf", "potrf"},
        [GPUBLAS_POTRS] = {"potrs", "potrs"}, [GPUBLAS_GEQRF] = {"geqrf", "geqrf"},
        [GPUBLAS_ORGQR] = {"orgqr", "ungqr"}, [GPUBLAS_SYEVD] = {"syevd", "heevd"}};
    void *handle = dlopen("libcusolver.so." QUOTE(CUSOLVER_VER_MAJOR), RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        snprintf(library.problem, sizeof library.problem, "%s", dlerror());
        return;
    }
    library.create = (function *)dlsym(handle, "cusolverDnCreate");
    library.set_stream = (function *)dlsym(handle, "cusolverDnSetStream");
    for (gpublas_routine routine = GPUBLAS_GETRF; routine <= GPUBLAS_SYEVD; routine++)
        for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++) {
            library.run[routine][type] =
                find(handle, type, names[routine][gpublas_type_is_complex(type)], "");
            library.measure[routine][type] =
                find(handle, type, names[routine][gpublas_type_is_complex(type)], "_bufferSize");
        }
}

static gpublas_status from_solver(cusolverStatus_t result, const char *doing) {
    if (result == CUSOLVER_STATUS_SUCCESS)
        return GPUBLAS_OK;
    return fail(result == CUSOLVER_STATUS_ALLOC_FAILED ? GPUBLAS_NO_MEMORY : GPUBLAS_FAILED,
                "%s: cuSOLVER error %d", doing, result);
}

static gpublas_status start(gpublas_device *device, const gpublas_op *op) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* cuSOLVER has no pedantic mode, and its 32-bit interface counts elements in an int. */
    if (device->precision_at_risk[gpublas_type_is_double(op->type)] || op->c.ld * op->n > INT32_MAX ||
        op->a.ld * op->m > INT32_MAX)
        return fail(GPUBLAS_UNSUPPORTED,
                    "the matrix is too large, or the environment lowers cuSOLVER's precision");
    pthread_once(&once, load);
    if (!library.create)
        return fail(GPUBLAS_FAILED, "%s", library.problem);
    cusolverDnHandle_t handle = device->solver;
    gpublas_status status = handle ? GPUBLAS_OK : from_solver(library.create(&handle), "starting cuSOLVER");
    if (!status)
        device->solver = handle;
    return status;
}

/* The inverse is solved for beside the factors. */
static size_t scratch_bytes(const gpublas_op *op) {
    return op->routine == GPUBLAS_GETRI
               ? (op->c.ld * op->n * gpublas_type_size(op->type) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT
               : 0;
}

static cusolverEigMode_t eigen_job(const gpublas_op *op) {
    return op->job == 'V' ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
}

static cusolverStatus_t measure(void *handle, const gpublas_op *op, int *elements) {
    function *routine = library.measure[op->routine][op->type];
    int m = (int)op->m, n = (int)op->n, ld = (int)op->c.ld;
    *elements = 0;
    switch (op->routine) {
    case GPUBLAS_GETRF:
    case GPUBLAS_GEQRF:
        return routine(handle, m, n, NULL, ld, elements);
    case GPUBLAS_POTRF:
        return routine(handle, triangle_of(op), n, NULL, ld, elements);
    case GPUBLAS_ORGQR:
        return routine(handle, m, n, (int)op->k, NULL, ld, NULL, elements);
    case GPUBLAS_SYEVD:
        return routine(handle, eigen_job(op), triangle_of(op), n, NULL, ld, NULL, elements);
    default:
        return CUSOLVER_STATUS_SUCCESS;
    }
}

gpublas_status solver_workspace(gpublas_device *device, const gpublas_op *op, size_t *bytes) {
    gpublas_status status = start(device, op);
    int elements;
    if (status)
        return status;
    if (measure(device->solver, op, &elements) != CUSOLVER_STATUS_SUCCESS || elements < 0)
        return fail(GPUBLAS_UNSUPPORTED, "the matrix is too large for cuSOLVER");
    *bytes = ALIGNMENT + scratch_bytes(op) + elements * gpublas_type_size(op->type);
    return GPUBLAS_OK;
}

static gpublas_status fill_identity(CUstream stream, const gpublas_op *op, void *matrix) {
    /* The word of 1.0 that is not zero. */
    bool twice = gpublas_type_is_double(op->type);
    size_t pitch = (op->c.ld + 1) * gpublas_type_size(op->type);
    CUresult result = cuMemsetD8Async((CUdeviceptr)matrix, 0, scratch_bytes(op), stream);
    if (!result)
        result = cuMemsetD2D32Async((CUdeviceptr)matrix + (twice ? 4 : 0), pitch,
                                    twice ? 0x3ff00000 : 0x3f800000, 1, op->n, stream);
    return from_driver(result, "filling a matrix");
}

static cusolverStatus_t call(void *handle, const gpublas_op *op, int *info, void *scratch) {
    function *routine = library.run[op->routine][op->type];
    int m = (int)op->m, n = (int)op->n, lda = (int)op->a.ld, ld = (int)op->c.ld, length;
    void *a = address_of(&op->a, op->type, 0), *b = address_of(&op->b, op->type, 0),
         *c = address_of(&op->c, op->type, 0);
    void *work = (char *)scratch + scratch_bytes(op);
    measure(handle, op, &length);
    switch (op->routine) {
    case GPUBLAS_GETRF:
        return routine(handle, m, n, c, ld, work, b, info);
    case GPUBLAS_GETRS:
        return routine(handle, transposition(op->transa), m, n, a, lda, b, c, ld, info);
    case GPUBLAS_GETRI:
        /* Transposed, so that the small residual is X A - I, as LAPACK's is. */
        return routine(handle, CUBLAS_OP_T, n, n, c, ld, b, scratch, ld, info);
    case GPUBLAS_POTRF:
        return routine(handle, triangle_of(op), n, c, ld, work, length, info);
    case GPUBLAS_POTRS:
        return routine(handle, triangle_of(op), m, n, a, lda, c, ld, info);
    case GPUBLAS_GEQRF:
        return routine(handle, m, n, c, ld, b, work, length, info);
    case GPUBLAS_ORGQR:
        return routine(handle, m, n, (int)op->k, c, ld, b, work, length, info);
    default:
        return routine(handle, eigen_job(op), triangle_of(op), n, c, ld, b, work, length, info);
    }
}

gpublas_status solver_run(gpublas_device *device, const gpublas_op *op, int queue) {
    CUstream stream = device->streams[queue];
    int *info = address_of(&op->work, op->type, 0);
    void *scratch = (char *)info + ALIGNMENT, *c = address_of(&op->c, op->type, 0);
    gpublas_status status = from_solver(library.set_stream(device->solver, stream), "choosing a stream");
    if (!status)
        status = from_driver(cuMemsetD32Async((CUdeviceptr)info, 0, 1, stream), "clearing info");
    if (!status && scratch_bytes(op))
        status = fill_identity(stream, op, scratch);
    if (!status)
        status = from_solver(call(device->solver, op, info, scratch), "factorizing");
    if (!status && scratch_bytes(op))
        status = blas_transpose(device, op->type, queue, op->n, scratch, op->c.ld, c, op->c.ld);
    return status;
}
