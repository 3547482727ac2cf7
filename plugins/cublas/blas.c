/* BLAS operations as cuBLAS calls. */
#include "device.h"

#include <stdlib.h>

enum { LISTED_AT_ONCE = 16384, BATCH_ALIGNMENT = 16 };

/* A real scalar is the first half of a complex one. cuBLAS wants them aligned to their whole size. */
union scalar {
    _Alignas(16) double _Complex twice;
    float _Complex single;
};

static union scalar scalar_of(gpublas_type type, double _Complex value) {
    return gpublas_type_is_double(type) ? (union scalar){.twice = value}
                                        : (union scalar){.single = (float _Complex)value};
}

static cublasStatus_t multiply(cublasHandle_t handle, const gpublas_op *op, int64_t item, int64_t count) {
    union scalar alpha = scalar_of(op->type, op->alpha), beta = scalar_of(op->type, op->beta);
    void *a = address_of(&op->a, op->type, item), *b = address_of(&op->b, op->type, item),
         *c = address_of(&op->c, op->type, item);
    if (count == 1)
        return cublas.routines[GPUBLAS_GEMM][op->type](handle, transposition(op->transa),
                                                       transposition(op->transb), op->m, op->n, op->k, &alpha,
                                                       a, op->a.ld, b, op->b.ld, &beta, c, op->c.ld);
    return cublas.strided_gemm[op->type](handle, transposition(op->transa), transposition(op->transb), op->m,
                                         op->n, op->k, &alpha, a, op->a.ld, op->a.stride, b, op->b.ld,
                                         op->b.stride, &beta, c, op->c.ld, op->c.stride, count);
}

/* cuBLAS reads its pointers from device memory, and wants the matrices aligned. */
static gpublas_status multiply_some_listed(gpublas_device *device, const gpublas_op *op, int queue,
                                           int64_t first, int64_t count, void **lists) {
    const gpublas_matrix *matrices[] = {&op->a, &op->b, &op->c};
    bool aligned = true;
    for (int64_t i = 0; i < 3 * count; i++) {
        lists[i] = address_of(matrices[i / count], op->type, first + i % count);
        aligned &= (uintptr_t)lists[i] % BATCH_ALIGNMENT == 0;
    }
    cublasStatus_t result = CUBLAS_STATUS_SUCCESS;
    for (int64_t i = 0; i < count && !aligned && !result; i++)
        result = multiply(device->handles[queue], op, first + i, 1);
    if (!aligned)
        return from_cublas(result, "multiplying");
    /* From pageable memory, this copy has read its source when it returns. */
    gpublas_status status = from_driver(
        cuMemcpyHtoDAsync(device->pointer_lists, lists, 3 * count * sizeof *lists, device->streams[queue]),
        "copying pointers");
    union scalar alpha = scalar_of(op->type, op->alpha), beta = scalar_of(op->type, op->beta);
    void **on_device = (void **)device->pointer_lists;
    return status
               ? status
               : from_cublas(cublas.listed_gemm[op->type](
                                 device->handles[queue], transposition(op->transa), transposition(op->transb),
                                 op->m, op->n, op->k, &alpha, on_device, op->a.ld, on_device + count,
                                 op->b.ld, &beta, on_device + 2 * count, op->c.ld, count),
                             "multiplying");
}

static gpublas_status multiply_listed(gpublas_device *device, const gpublas_op *op, int queue) {
    size_t bytes = sizeof(void *) * 3 * LISTED_AT_ONCE;
    gpublas_status status = device->pointer_lists ? GPUBLAS_OK
                                                  : from_driver(cuMemAlloc(&device->pointer_lists, bytes),
                                                                "allocating pointer lists");
    void **lists = malloc(bytes);
    if (!lists)
        return fail(GPUBLAS_NO_MEMORY, "out of host memory");
    for (int64_t first = 0; first < op->batch && !status; first += LISTED_AT_ONCE)
        status = multiply_some_listed(device, op, queue, first,
                                      op->batch - first < LISTED_AT_ONCE ? op->batch - first : LISTED_AT_ONCE,
                                      lists);
    free(lists);
    return status;
}

/* BLAS takes a vector from its lowest address. */
static cublasStatus_t dot(cublasHandle_t handle, const gpublas_op *op) {
    gpublas_matrix x = op->a, y = op->b;
    if (op->m > 1)
        x.ld = y.ld = 1;
    x.offset += x.ld < 0 ? x.ld * (op->n - 1) : 0;
    y.offset += y.ld < 0 ? y.ld * (op->n - 1) : 0;
    library_function *routine = cublas.routines[GPUBLAS_DOT][op->type];
    cublas.set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE);
    cublasStatus_t result = routine(handle, op->m * op->n, address_of(&x, op->type, 0), x.ld,
                                    address_of(&y, op->type, 0), y.ld, address_of(&op->c, op->type, 0));
    cublas.set_pointer_mode(handle, CUBLAS_POINTER_MODE_HOST);
    return result;
}

static cublasStatus_t run_level3(cublasHandle_t handle, const gpublas_op *op) {
    library_function *routine = cublas.routines[op->routine][op->type];
    if (!routine)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    union scalar alpha = scalar_of(op->type, op->alpha), beta = scalar_of(op->type, op->beta);
    void *a = address_of(&op->a, op->type, 0), *b = address_of(&op->b, op->type, 0),
         *c = address_of(&op->c, op->type, 0);
    cublasSideMode_t side = op->side == 'L' ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    cublasDiagType_t diag = op->diag == 'U' ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    cublasOperation_t trans = transposition(op->transa);
    switch (op->routine) {
    case GPUBLAS_TRSM:
        return routine(handle, side, triangle_of(op->uplo), trans, diag, op->m, op->n, &alpha, a, op->a.ld, c,
                       op->c.ld);
    case GPUBLAS_TRMM:
        return routine(handle, side, triangle_of(op->uplo), trans, diag, op->m, op->n, &alpha, a, op->a.ld, c,
                       op->c.ld, c, op->c.ld);
    case GPUBLAS_SYMM:
    case GPUBLAS_HEMM:
        return routine(handle, side, triangle_of(op->uplo), op->m, op->n, &alpha, a, op->a.ld, b, op->b.ld,
                       &beta, c, op->c.ld);
    case GPUBLAS_SYRK:
    case GPUBLAS_HERK:
        return routine(handle, triangle_of(op->uplo), trans, op->n, op->k, &alpha, a, op->a.ld, &beta, c,
                       op->c.ld);
    case GPUBLAS_SYR2K:
    case GPUBLAS_HER2K:
        return routine(handle, triangle_of(op->uplo), trans, op->n, op->k, &alpha, a, op->a.ld, b, op->b.ld,
                       &beta, c, op->c.ld);
    default:
        return multiply(handle, op, 0, op->batch);
    }
}

/* cuBLAS's her2k reads the imaginary parts of the diagonal, which BLAS takes for zero. */
static gpublas_status clear_imaginary_diagonal(CUstream stream, const gpublas_op *op) {
    size_t size = gpublas_type_size(op->type);
    CUdeviceptr first = (CUdeviceptr)address_of(&op->c, op->type, 0) + size / 2;
    return from_driver(cuMemsetD2D32Async(first, (op->c.ld + 1) * size, 0, size / 8, op->n, stream),
                       "clearing a diagonal");
}

gpublas_status blas_run(gpublas_device *device, const gpublas_op *op, int queue) {
    cublasHandle_t handle = device->handles[queue];
    /* Pedantic mode keeps full precision whatever the environment says, but costs dgemm a fifth of its speed.
     */
    cublas.set_math_mode(handle, device->precision_at_risk[gpublas_type_is_double(op->type)]
                                     ? CUBLAS_PEDANTIC_MATH
                                     : CUBLAS_DEFAULT_MATH);
    if (op->a.listed || op->b.listed || op->c.listed)
        return multiply_listed(device, op, queue);
    gpublas_status status =
        op->routine == GPUBLAS_HER2K ? clear_imaginary_diagonal(device->streams[queue], op) : GPUBLAS_OK;
    return status ? status
                  : from_cublas(op->routine == GPUBLAS_DOT ? dot(handle, op) : run_level3(handle, op),
                                "running cuBLAS");
}

gpublas_status blas_add(gpublas_device *device, const gpublas_step *step, int queue) {
    const __typeof__(step->add) *add = &step->add;
    union scalar alpha = scalar_of(step->type, add->alpha), beta = scalar_of(step->type, add->beta);
    void *c = address_of(&add->c, step->type, 0);
    return from_cublas(cublas.routines[GPUBLAS_ADD][step->type](
                           device->handles[queue], transposition(add->trans), CUBLAS_OP_N, add->m, add->n,
                           &alpha, address_of(&add->a, step->type, 0), add->a.ld, &beta, c, add->c.ld, c,
                           add->c.ld),
                       "adding");
}
