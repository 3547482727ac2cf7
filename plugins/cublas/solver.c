/* LAPACK's steps as cuSOLVER calls. Each step has one function, which either measures its workspace or runs
 * it, since cuSOLVER takes the same arguments for both. */
#include "device.h"

#include <cusolverDn.h>
#include <stdlib.h>

struct invocation {
    const gpublas_step *step;
    library_function *function;
    void *handle, *parameters;
    bool measures;
    size_t device_bytes, host_bytes;
    void *on_device, *on_host;
    int *info;
    double perturbation;
};

typedef int step_function(struct invocation *call);

static cudaDataType data_type(gpublas_type type) {
    return (cudaDataType[]){CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}[type];
}

#define TYPE data_type(call->step->type)
#define AT(matrix) address_of(&(matrix), call->step->type, 0)
#define MATRIX(matrix) TYPE, AT(matrix), (matrix).ld
#define REALS(reals) data_type(real_type(call->step)), reals_at(call->step, reals)

/* A call of the 64-bit interface. */
#define CALL_64(...)                                                                                         \
    (call->measures ? call->function(call->handle, call->parameters, __VA_ARGS__, TYPE, &call->device_bytes, \
                                     &call->host_bytes)                                                      \
                    : call->function(call->handle, call->parameters, __VA_ARGS__, TYPE, call->on_device,     \
                                     call->device_bytes, call->on_host, call->host_bytes, call->info,        \
                                     &call->perturbation))

/* A call of the 32-bit interface, which counts its workspace in elements. */
#define CALL_32(...)                                                                                         \
    (call->measures                                                                                          \
         ? counted_in_elements(call, call->function(call->handle, __VA_ARGS__, &call->device_bytes))         \
         : call->function(call->handle, __VA_ARGS__, call->on_device,                                        \
                          (int)(call->device_bytes / gpublas_type_size(call->step->type)), call->info))

static int counted_in_elements(struct invocation *call, int result) {
    int32_t elements = (int32_t)call->device_bytes;
    call->device_bytes = elements * gpublas_type_size(call->step->type);
    return elements < 0 ? CUSOLVER_STATUS_NOT_SUPPORTED : result;
}

static gpublas_type real_type(const gpublas_step *step) {
    return gpublas_type_is_double(step->type) ? GPUBLAS_D : GPUBLAS_S;
}

static void *reals_at(const gpublas_step *step, gpublas_reals reals) {
    return (char *)reals.memory + reals.offset * gpublas_type_size(real_type(step));
}

static int64_t *integers_at(gpublas_int64s integers) {
    return (int64_t *)integers.memory + integers.offset;
}

static int getrf(struct invocation *call) {
    const __typeof__(call->step->getrf) *s = &call->step->getrf;
    return call->measures ? CALL_64(s->m, s->n, MATRIX(s->a))
                          : CALL_64(s->m, s->n, MATRIX(s->a), integers_at(s->pivots));
}

static int getrs(struct invocation *call) {
    const __typeof__(call->step->getrs) *s = &call->step->getrs;
    return call->measures
               ? 0
               : call->function(call->handle, call->parameters, transposition(s->trans), s->n, s->right_sides,
                                MATRIX(s->a), integers_at(s->pivots), MATRIX(s->b), call->info);
}

static int potrf(struct invocation *call) {
    const __typeof__(call->step->potrf) *s = &call->step->potrf;
    return CALL_64(triangle_of(s->uplo), s->n, MATRIX(s->a));
}

static int geqrf(struct invocation *call) {
    const __typeof__(call->step->geqrf) *s = &call->step->geqrf;
    return CALL_64(s->m, s->n, MATRIX(s->a), TYPE, AT(s->tau));
}

static int orgqr(struct invocation *call) {
    const __typeof__(call->step->orgqr) *s = &call->step->orgqr;
    return CALL_32((int)s->m, (int)s->n, (int)s->k, AT(s->a), (int)s->a.ld, AT(s->tau));
}

static int ormqr(struct invocation *call) {
    const __typeof__(call->step->ormqr) *s = &call->step->ormqr;
    return CALL_32(CUBLAS_SIDE_LEFT, transposition(s->trans), (int)s->m, (int)s->n, (int)s->k, AT(s->a),
                   (int)s->a.ld, AT(s->tau), AT(s->c), (int)s->c.ld);
}

static int syevd(struct invocation *call) {
    const __typeof__(call->step->syevd) *s = &call->step->syevd;
    return CALL_64(CUSOLVER_EIG_MODE_VECTOR, triangle_of(s->uplo), s->n, MATRIX(s->a), REALS(s->values));
}

static int gesvd(struct invocation *call) {
    const __typeof__(call->step->gesvd) *s = &call->step->gesvd;
    return CALL_64('A', 'A', s->n, s->n, MATRIX(s->a), REALS(s->values), MATRIX(s->u), MATRIX(s->v));
}

static int gesvdp(struct invocation *call) {
    const __typeof__(call->step->gesvd) *s = &call->step->gesvd;
    return CALL_64(CUSOLVER_EIG_MODE_VECTOR, true, s->n, s->n, MATRIX(s->a), REALS(s->values), MATRIX(s->u),
                   MATRIX(s->v));
}

static int geev(struct invocation *call) {
    const __typeof__(call->step->geev) *s = &call->step->geev;
    return CALL_64(CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR, s->n, MATRIX(s->a), TYPE,
                   AT(s->values), TYPE, NULL, (int64_t)1, MATRIX(s->vectors));
}

static step_function *const steps[GPUBLAS_ROUTINES] = {
    [GPUBLAS_GETRF] = getrf,   [GPUBLAS_GETRS] = getrs, [GPUBLAS_POTRF] = potrf, [GPUBLAS_GEQRF] = geqrf,
    [GPUBLAS_ORGQR] = orgqr,   [GPUBLAS_ORMQR] = ormqr, [GPUBLAS_SYEVD] = syevd, [GPUBLAS_GESVD] = gesvd,
    [GPUBLAS_GESVDP] = gesvdp, [GPUBLAS_GEEV] = geev};

bool solver_has(gpublas_routine routine) {
    enum { FIRST_VERSION_WITH_GEEV = 11701 };
    return steps[routine] && (routine != GPUBLAS_GEEV || CUSOLVER_VERSION >= FIRST_VERSION_WITH_GEEV);
}

static gpublas_status from_solver(int result, const char *doing) {
    if (result == CUSOLVER_STATUS_SUCCESS)
        return GPUBLAS_OK;
    return fail(result == CUSOLVER_STATUS_ALLOC_FAILED ? GPUBLAS_NO_MEMORY : GPUBLAS_FAILED,
                "%s: cuSOLVER error %d", doing, result);
}

static gpublas_status start(gpublas_device *device) {
    void *handle = NULL;
    gpublas_status status = load_cusolver();
    if (!status && !device->solver_parameters)
        status = from_solver(cusolver.create_parameters(&device->solver_parameters), "starting cuSOLVER");
    if (!status)
        status = from_solver(cusolver.create(&handle), "starting cuSOLVER");
    device->solver = status ? NULL : handle;
    return status;
}

static gpublas_status measure(gpublas_device *device, const gpublas_step *step, struct invocation *call) {
    /* cuSOLVER has no pedantic mode. */
    if (device->precision_at_risk[gpublas_type_is_double(step->type)])
        return fail(GPUBLAS_UNSUPPORTED, "the environment lowers cuSOLVER's precision");
    gpublas_status status = device->solver ? GPUBLAS_OK : start(device);
    if (status)
        return status;
    *call = (struct invocation){step, cusolver.measure[step->routine][step->type], device->solver,
                                device->solver_parameters, .measures = true};
    if (!cusolver.run[step->routine][step->type] || steps[step->routine](call) != CUSOLVER_STATUS_SUCCESS)
        return fail(GPUBLAS_UNSUPPORTED,
                    "this cuSOLVER lacks the routine, or the matrix is too large for it");
    return GPUBLAS_OK;
}

gpublas_status solver_scratch(gpublas_device *device, const gpublas_step *step, size_t *bytes) {
    struct invocation call = {0};
    gpublas_status status = measure(device, step, &call);
    *bytes = call.device_bytes;
    return status;
}

gpublas_status solver_run(gpublas_device *device, const gpublas_step *step, int queue) {
    CUstream stream = device->streams[queue];
    struct invocation call = {0};
    gpublas_status status = measure(device, step, &call);
    if (status)
        return status;
    /* The last step has finished with its own. */
    free(device->solver_host_memory);
    call.on_host = device->solver_host_memory = malloc(call.host_bytes + 1);
    call.on_device = (char *)step->scratch.memory + step->scratch.offset;
    call.info = (int *)integers_at(step->info);
    call.function = cusolver.run[step->routine][step->type];
    call.measures = false;
    status = call.on_host ? from_solver(cusolver.set_stream(device->solver, stream), "choosing a stream")
                          : fail(GPUBLAS_NO_MEMORY, "out of host memory");
    if (!status)
        status = from_driver(cuMemsetD32Async((CUdeviceptr)call.info, 0, 2, stream), "clearing info");
    if (!status)
        status = from_solver(steps[step->routine](&call), "factorizing");
    /* gesvdp has then decomposed another matrix. */
    if (!status && call.perturbation != 0)
        status = from_driver(cuMemsetD32Async((CUdeviceptr)call.info, 1, 1, stream), "setting info");
    return status;
}
