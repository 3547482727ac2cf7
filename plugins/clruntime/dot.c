/* A dot product in two passes: a partial sum for each work-group, then the sum of those. */
#include "kernels.h"

enum { MOST_GROUPS = 1024, SMALLEST_SHARE = 2048 };

static const char source[] = {
#include "plugins/clruntime/dot.inc"
    0};

/* Without b, the terms are the elements of a. */
static gpublas_status sum_terms(const clruntime_job *job, cl_long length, cl_long share,
                                const gpublas_matrix *a, const gpublas_matrix *b,
                                const gpublas_matrix *sums) {
    clruntime_kernel kernel = {.name = "sum_terms", .source = source, .group_size = 128};
    while (kernel.group_size > job->device->traits->largest_group)
        kernel.group_size /= 2;
    cl_int multiplies = b != NULL;
    b = b ? b : a;
    const clruntime_argument arguments[] = {
        ARGUMENT(multiplies), ARGUMENT(length),       ARGUMENT(share),
        ARGUMENT(a->memory),  ARGUMENT(a->offset),    ARGUMENT(b->memory),
        ARGUMENT(b->offset),  ARGUMENT(sums->memory), ARGUMENT(sums->offset),
    };
    return clruntime_launch(job, &kernel, divide_up(length, share), arguments, COUNT(arguments));
}

static gpublas_status find_partial_sums(const clruntime_job *job, gpublas_matrix *partial) {
    cl_mem *buffer = &job->device->partial_sums[job->queue - GPUBLAS_COMPUTE_0];
    cl_int code = CL_SUCCESS;
    if (!*buffer)
        *buffer = clCreateBuffer(job->device->context, 0, MOST_GROUPS * sizeof(cl_double), NULL, &code);
    *partial = (gpublas_matrix){.memory = *buffer};
    return clruntime_check(code, "allocating partial sums");
}

gpublas_status clruntime_dot(const clruntime_job *job) {
    const gpublas_op *op = job->op;
    int64_t length = op->m * op->n;
    int64_t share = SMALLEST_SHARE * divide_up(length, SMALLEST_SHARE * MOST_GROUPS);
    clruntime_job first_pass = *job;
    first_pass.event = NULL;
    gpublas_matrix partial;
    gpublas_status status = find_partial_sums(job, &partial);
    if (status == GPUBLAS_OK)
        status = sum_terms(&first_pass, length, share, &op->a, &op->b, &partial);
    if (status == GPUBLAS_OK)
        status = sum_terms(job, divide_up(length, share), MOST_GROUPS, &partial, NULL, &op->c);
    return status;
}
