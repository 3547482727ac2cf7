/* The normal form of a BLAS operation, and its parts. Every level-3 routine is one of three:
 *   GPUBLAS_GEMM   out = beta out + the sum over the terms of alpha left right
 *   GPUBLAS_TRSM   out = alpha inverse(left) out
 *   GPUBLAS_TRMM   out = alpha left out
 * Symmetry, triangles and sides live in the views. */
#ifndef GPUBLAS_CALL_TASK_H
#define GPUBLAS_CALL_TASK_H

#include "call/view.h"

struct term {
    scalar alpha;
    struct view left, right;
};

struct task {
    gpublas_routine routine;
    gpublas_type type;
    int64_t batch;
    int terms;
    struct term term[2];
    scalar beta;
    struct view out; /* transposed only for the triangular routines */
};

struct task task_from_op(const gpublas_op *op);

/* The way back, for a triangular task or a product of one term that ignores its views' shapes. */
gpublas_op task_to_op(const struct task *task);

static inline struct region task_region(const struct task *task) {
    return (struct region){0, 0, view_height(&task->out), view_width(&task->out)};
}

static inline int64_t task_depth(const struct task *task) {
    return view_width(&task->term[0].left);
}

/* The task that computes a region of the output: any rectangle of a product, whole columns of the others. */
struct task task_part(const struct task *task, struct region region);

/* The part of a product that sums over `count` values of k. All but the first add to the output. */
struct task task_slice(const struct task *task, int64_t first, int64_t count);

struct task task_items(const struct task *task, int64_t first, int64_t count);

typedef void task_sink(const struct task *task, void *context);

/* Emits a product of one term for each term. All but the first add to the output. */
void task_split_terms(const struct task *task, task_sink *emit, void *context);

/* Emits, in the order they must run, products and triangular tasks of order `largest` at most. */
void task_split_triangle(const struct task *task, int64_t largest, task_sink *emit, void *context);

/* Whether a solve goes from the first row to the last, and not the other way. */
bool task_runs_downward(const struct task *task);

/* Splits some rows of a solve likewise, once the rows before them hold their solution. */
void task_split_rows(const struct task *task, int64_t first, int64_t count, int64_t largest, task_sink *emit,
                     void *context);

/* The part of the triangle that some rows of the output depend on. */
struct region task_coefficients(const struct task *task, int64_t first, int64_t count);

/* Some rows of a multiplication as a plain product, given a copy of the old output. The zeros among their
 * coefficients must be in memory. */
struct task task_multiply_rows(const struct task *task, const struct view *source, int64_t first,
                               int64_t count);

/* Emits products in which each view is GENERAL or no more than `largest` on a side. */
void task_split_shapes(const struct task *task, int64_t largest, task_sink *emit, void *context);

#endif
