/* Launches the gemm kernel. */
#include "../clruntime/kernels.h"
#include "tiling.h"

#include <stdio.h>

static const char source[] = {
#include "plugins/opencl/runs.inc"

#include "plugins/opencl/staging.inc"

#include "plugins/opencl/multiply.inc"

#include "plugins/opencl/turn.inc"

#include "plugins/opencl/async_turn.inc"

#include "plugins/opencl/gemm.inc"
    0};

static clruntime_kernel make_variant(const gpublas_op *op, const tiling *t) {
    clruntime_kernel kernel = {.name = "gemm", .source = source, .group_size = tiling_group_size(t)};
    snprintf(kernel.options, sizeof kernel.options,
             "-DTILE_M=%d -DTILE_N=%d -DTILE_K=%d -DITEM_M=%d -DITEM_N=%d -DVECTOR=%d -DMMA=%d "
             "-DASYNC=%d -DA_ALONG_K=%d -DB_ALONG_K=%d",
             t->tile_m, t->tile_n, t->tile_k, t->item_m, t->item_n, t->vector, t->mma,
             tiling_is_async(t, op->type), op->transa != 'N', op->transb == 'N');
    return kernel;
}

#define MATRIX_ARGUMENTS(x) ARGUMENT((x).memory), ARGUMENT((x).offset), ARGUMENT((x).ld), ARGUMENT((x).stride)

static gpublas_status launch(const clruntime_job *job, const tiling *t) {
    const gpublas_op *op = job->op;
    if (count_tiles(op, t) > INT32_MAX)
        return clruntime_fail(GPUBLAS_UNSUPPORTED, "the product has too many tiles for one launch");
    cl_int m = op->m, n = op->n, k = op->k, conjugates_a = op->transa == 'C',
           conjugates_b = op->transb == 'C';
    clruntime_scalar alpha, beta;
    const clruntime_argument arguments[] = {
        ARGUMENT(m),
        ARGUMENT(n),
        ARGUMENT(k),
        clruntime_scalar_argument(op->type, op->alpha, &alpha),
        clruntime_scalar_argument(op->type, op->beta, &beta),
        ARGUMENT(conjugates_a),
        ARGUMENT(conjugates_b),
        MATRIX_ARGUMENTS(op->a),
        MATRIX_ARGUMENTS(op->b),
        MATRIX_ARGUMENTS(op->c),
    };
    clruntime_kernel kernel = make_variant(op, t);
    return clruntime_launch(job, &kernel, count_tiles(op, t), arguments, COUNT(arguments));
}

static gpublas_status launch_best(const clruntime_job *job, const tiling_set *tilings) {
    int size = choose_size(job->op, tilings, job->device->traits->compute_units);
    gpublas_status status = launch(job, &tilings->sizes[size]);
    /* A kernel's own limits show only once it is built. */
    while (status == GPUBLAS_UNSUPPORTED && ++size < tilings->count)
        status = launch(job, &tilings->sizes[size]);
    return status;
}

gpublas_status launch_gemm(const clruntime_job *job, const tiling_set *tilings) {
    gpublas_op head = *job->op, tail = *job->op;
    head.n = choose_head_columns(job->op, tilings, job->device->traits->compute_units);
    if (head.n == tail.n)
        return launch_best(job, tilings);
    tail.n -= head.n;
    tail.b.offset += head.n * (tail.transb == 'N' ? tail.b.ld : 1);
    tail.c.offset += head.n * tail.c.ld;
    gpublas_status status = launch_best(&(clruntime_job){job->device, &head, job->queue, NULL}, tilings);
    if (status != GPUBLAS_OK)
        return status;
    return launch_best(&(clruntime_job){job->device, &tail, job->queue, job->event}, tilings);
}
