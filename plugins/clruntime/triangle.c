/* trsm on one diagonal block. */
#include "kernels.h"

#include <stdio.h>

static const char source[] = {
#include "plugins/clruntime/triangle.inc"
    0};

typedef struct {
    cl_long offset, down, across;
} view;

static view make_view(const gpublas_matrix *matrix, bool transposed) {
    return (view){matrix->offset, transposed ? matrix->ld : 1, transposed ? 1 : matrix->ld};
}

static void reverse(cl_long *offset, cl_long *step, int length) {
    *offset += (length - 1) * *step;
    *step = -*step;
}

/* The widest square of work-items whose panel and columns fit in local memory. */
static size_t choose_side(const clruntime_traits *traits, gpublas_type type) {
    size_t side = 16, line_bytes = (traits->info.largest_triangle + 1) * gpublas_type_size(type);
    while (side > 1 && (side * side > traits->largest_group || 2 * side * line_bytes > traits->local_memory))
        side /= 2;
    return side;
}

static gpublas_status launch(const clruntime_job *job, cl_int order, cl_int columns, view a, view x) {
    const gpublas_op *op = job->op;
    const clruntime_traits *traits = job->device->traits;
    cl_int is_unit = op->diag == 'U', conjugates = op->transa == 'C';
    clruntime_scalar alpha;
    const clruntime_argument arguments[] = {
        ARGUMENT(is_unit),
        ARGUMENT(conjugates),
        ARGUMENT(order),
        ARGUMENT(columns),
        clruntime_scalar_argument(op->type, op->alpha, &alpha),
        ARGUMENT(op->a.memory),
        ARGUMENT(a.offset),
        ARGUMENT(a.down),
        ARGUMENT(a.across),
        ARGUMENT(op->c.memory),
        ARGUMENT(x.offset),
        ARGUMENT(x.down),
        ARGUMENT(x.across),
    };
    gpublas_status status = GPUBLAS_UNSUPPORTED;
    /* A kernel's own limit on its work-group shows only once it is built. */
    for (size_t side = choose_side(traits, op->type); side && status == GPUBLAS_UNSUPPORTED; side /= 2) {
        clruntime_kernel kernel = {.name = "triangle", .source = source, .group_size = side * side};
        snprintf(kernel.options, sizeof kernel.options, "-DSIDE=%zu -DORDER=%d %s", side,
                 (int)traits->info.largest_triangle,
                 traits->can_round_division ? "-cl-fp32-correctly-rounded-divide-sqrt" : "");
        status = clruntime_launch(job, &kernel, divide_up(columns, side), arguments, COUNT(arguments));
    }
    return status;
}

gpublas_status clruntime_trsm(const clruntime_job *job) {
    const gpublas_op *op = job->op;
    bool on_right = op->side == 'R', transposed = (op->transa != 'N') != on_right;
    cl_int order = on_right ? op->n : op->m, columns = on_right ? op->m : op->n;
    if (order > job->device->traits->info.largest_triangle)
        return clruntime_fail(GPUBLAS_UNSUPPORTED, "a triangle of order %d is too large", order);
    view a = make_view(&op->a, transposed), x = make_view(&op->c, on_right);
    /* Read backwards, an upper triangle is a lower one. */
    if ((op->uplo == 'U') != transposed) {
        reverse(&a.offset, &a.down, order);
        reverse(&a.offset, &a.across, order);
        reverse(&x.offset, &x.down, order);
    }
    return launch(job, order, columns, a, x);
}
