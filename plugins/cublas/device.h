/* What the files of the cublas plugin share. It uses CUDA's driver API, which leaves the program's runtime
 * alone. */
#ifndef GPUBLAS_CUBLAS_DEVICE_H
#define GPUBLAS_CUBLAS_DEVICE_H

#include "libraries.h"

#include <cuda.h>

struct gpublas_device {
    CUcontext context; /* the primary one, where the program's own memory is */
    unsigned long long context_id;
    CUstream streams[GPUBLAS_QUEUES];
    CUevent events[GPUBLAS_QUEUES][GPUBLAS_EVENTS];
    cublasHandle_t handles[GPUBLAS_QUEUES]; /* the compute queues' */
    CUdeviceptr pointer_lists;
    void *solver, *solver_parameters, *solver_host_memory;
    bool precision_at_risk[2]; /* single, double: the environment lets cuBLAS use less */
};

/* errors.c: each keeps a message for `last_error`, unless all is well. */
const char *last_error(void);
__attribute__((format(printf, 2, 3))) gpublas_status fail(gpublas_status status, const char *format, ...);
gpublas_status from_driver(CUresult result, const char *doing);
gpublas_status from_cublas(cublasStatus_t result, const char *doing);

/* blas.c and solver.c: these need the device's context to be current. */
gpublas_status blas_run(gpublas_device *device, const gpublas_op *op, int queue);
gpublas_status blas_add(gpublas_device *device, const gpublas_step *step, int queue);
bool solver_has(gpublas_routine routine);
gpublas_status solver_scratch(gpublas_device *device, const gpublas_step *step, size_t *bytes);
gpublas_status solver_run(gpublas_device *device, const gpublas_step *step, int queue);

static inline void *address_of(const gpublas_matrix *matrix, gpublas_type type, int64_t item) {
    char *start = matrix->listed ? ((char **)matrix->memory)[item] : matrix->memory;
    return start + (matrix->offset + item * matrix->stride) * (int64_t)gpublas_type_size(type);
}

static inline cublasOperation_t transposition(char letter) {
    return letter == 'N' ? CUBLAS_OP_N : letter == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

static inline cublasFillMode_t triangle_of(char uplo) {
    return uplo == 'L' ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

#endif
