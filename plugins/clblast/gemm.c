/* gemm through CLBlast, which never reads c when beta is 0. */
#include "blast.h"

#include <complex.h>

gpublas_status blast_check(CLBlastStatusCode code, const char *action) {
    if (code == CLBlastInvalidLocalMemUsage)
        return clruntime_fail(GPUBLAS_UNSUPPORTED, "%s: the kernel needs too much local memory", action);
    if (code <= CLBlastInsufficientMemoryY)
        return clruntime_fail(GPUBLAS_FAILED, "%s: CLBlast error %d", action, code);
    return clruntime_check(code, action);
}

static CLBlastTranspose transpose(char letter) {
    return letter == 'N'   ? CLBlastTransposeNo
           : letter == 'T' ? CLBlastTransposeYes
                           : CLBlastTransposeConjugate;
}

static cl_float2 to_float2(double _Complex value) {
    return (cl_float2){{(float)creal(value), (float)cimag(value)}};
}

static cl_double2 to_double2(double _Complex value) {
    return (cl_double2){{creal(value), cimag(value)}};
}

/* The argument lists that CLBlast's four types have in common. */
#define SHAPE(op)                                                                                            \
    CLBlastLayoutColMajor, transpose((op)->transa), transpose((op)->transb), (op)->m, (op)->n, (op)->k
#define MATRIX(x) (x).memory, (x).offset, (x).ld
#define STRIDED(x) MATRIX(x), (x).stride
#define OPERANDS(op, scalar, matrix)                                                                         \
    SHAPE(op), scalar((op)->alpha), matrix((op)->a), matrix((op)->b), scalar((op)->beta), matrix((op)->c)

static CLBlastStatusCode multiply(const gpublas_op *op, cl_command_queue *queue, cl_event *event,
                                  cl_mem work) {
    switch (op->type) {
    case GPUBLAS_S:
        return CLBlastSgemmWithTempBuffer(OPERANDS(op, creal, MATRIX), queue, event, work);
    case GPUBLAS_D:
        return CLBlastDgemmWithTempBuffer(OPERANDS(op, creal, MATRIX), queue, event, work);
    case GPUBLAS_C:
        return CLBlastCgemmWithTempBuffer(OPERANDS(op, to_float2, MATRIX), queue, event, work);
    default:
        return CLBlastZgemmWithTempBuffer(OPERANDS(op, to_double2, MATRIX), queue, event, work);
    }
}

static CLBlastStatusCode multiply_batch(const gpublas_op *op, cl_command_queue *queue, cl_event *event) {
    switch (op->type) {
    case GPUBLAS_S:
        return CLBlastSgemmStridedBatched(OPERANDS(op, creal, STRIDED), op->batch, queue, event);
    case GPUBLAS_D:
        return CLBlastDgemmStridedBatched(OPERANDS(op, creal, STRIDED), op->batch, queue, event);
    case GPUBLAS_C:
        return CLBlastCgemmStridedBatched(OPERANDS(op, to_float2, STRIDED), op->batch, queue, event);
    default:
        return CLBlastZgemmStridedBatched(OPERANDS(op, to_double2, STRIDED), op->batch, queue, event);
    }
}

/* With non-zero offsets the answer holds for any offsets, and is 0 only if CLBlast uses its direct kernel. */
gpublas_status blast_scratch(gpublas_device *device, const gpublas_op *op, size_t *bytes) {
    static __typeof__(CLBlastSGemmTempBufferSize) *const measure[GPUBLAS_TYPES] = {
        CLBlastSGemmTempBufferSize, CLBlastDGemmTempBufferSize, CLBlastCGemmTempBufferSize,
        CLBlastZGemmTempBufferSize};
    gpublas_status status = blast_check(measure[op->type](SHAPE(op), 1, op->a.ld, 1, op->b.ld, 1, op->c.ld,
                                                          &device->queues[GPUBLAS_COMPUTE_0], bytes),
                                        "sizing CLBlast's workspace");
    if (status == GPUBLAS_OK && *bytes / gpublas_type_size(op->type) > INT32_MAX)
        return clruntime_fail(GPUBLAS_NO_MEMORY, "the padded operands exceed CLBlast's 32-bit indexes");
    return status;
}

static CLBlastStatusCode multiply_each(const clruntime_job *job, cl_command_queue *queue, cl_mem work) {
    gpublas_op op = *job->op;
    CLBlastStatusCode code = CLBlastSuccess;
    for (int64_t left = op.batch; left > 0 && code == CLBlastSuccess; left--) {
        code = multiply(&op, queue, left == 1 ? job->event : NULL, work);
        op.a.offset += op.a.stride;
        op.b.offset += op.b.stride;
        op.c.offset += op.c.stride;
    }
    return code;
}

gpublas_status blast_gemm(const clruntime_job *job) {
    cl_command_queue *queue = &job->device->queues[job->queue];
    size_t size = 0;
    gpublas_status status = blast_scratch(job->device, job->op, &size);
    if (status != GPUBLAS_OK)
        return status;
    /* CLBlast's other batched kernel allocates on every call, and ignores offsets and strides where an
     * operand needs no padding. */
    if (job->op->batch > 1 && size == 0)
        return blast_check(multiply_batch(job->op, queue, job->event), "CLBlast's batched gemm");
    return blast_check(multiply_each(job, queue, job->op->scratch.memory), "CLBlast's gemm");
}
