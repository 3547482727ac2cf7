#include "host/run.h"

#include "base/lock.h"
#include "base/pool.h"
#include "call/op.h"
#include "call/pack.h"
#include "host/kernels.h"
#include "host/threads.h"

/* Blocks on the diagonal go through a buffer of this order on the stack. */
enum { BLOCK = 32 };

static struct lock one_caller;

static bool fits_integers(const struct blas *blas, const gpublas_op *op) {
    return blas->wide || max_int(max_int(max_int(op->m, op->n), op->k),
                                 max_int(max_int(op->a.ld, op->b.ld), op->c.ld)) <= INT32_MAX;
}

/* BLAS takes vectors, each from its lowest address. */
static gpublas_op as_vectors(gpublas_op op) {
    if (op.n == 1) {
        op.n = op.m;
        op.a.ld = op.b.ld = 1;
    }
    op.a.offset += min_int(op.a.ld, 0) * (op.n - 1);
    op.b.offset += min_int(op.b.ld, 0) * (op.n - 1);
    return op;
}

/* BLIS multiplies the imaginary parts by beta, although they may hold anything. */
static void make_diagonal_real(const gpublas_op *op) {
    char *element = matrix_address(&op->c, op->type, 0);
    for (int64_t i = 0; i < op->n; i++)
        element_store(type_real(op->type), element + (i * (op->c.ld + 1) * 2 + 1) * type_size(op->type) / 2,
                      0);
}

/* Calls the library's own routine for one operation, if it has it and its integers can hold the sizes. */
static bool call_routine(struct blas *blas, const gpublas_op *given) {
    const struct routine *routine = routine_for(given->routine, given->type);
    void *function = blas_routine(blas, routine, given->type);
    bool dot = given->routine == GPUBLAS_DOT;
    /* OpenBLAS's gemmt works a column at a time, and some releases of it are wrong. */
    if (!function || !fits_integers(blas, given) || (dot && given->m > 1 && given->n > 1) ||
        given->routine == GPUBLAS_GEMMT)
        return false;
    gpublas_op op = dot ? as_vectors(*given) : *given;
    if (op.routine == GPUBLAS_HERK || op.routine == GPUBLAS_HER2K)
        make_diagonal_real(&op);
    scalar alpha, beta;
    element_store(op.type, &alpha, op.alpha);
    element_store(op.type, &beta, op.beta);
    /* A complex scalar begins with its real part, and a little-endian 64-bit integer with the 32-bit one. */
    void *at[ARGUMENTS] = {
        [ARG_side] = &op.side, [ARG_uplo] = &op.uplo, [ARG_transa] = &op.transa, [ARG_transb] = &op.transb,
        [ARG_diag] = &op.diag, [ARG_m] = &op.m,       [ARG_n] = &op.n,           [ARG_k] = &op.k,
        [ARG_alpha] = &alpha,  [ARG_beta] = &beta,    [ARG_real_alpha] = &alpha, [ARG_real_beta] = &beta};
    for (enum operand operand = 0; operand < OPERANDS; operand++) {
        at[ARG_a + operand] = matrix_address(op_matrix(&op, operand), op.type, 0);
        at[ARG_lda + operand] = &op_matrix(&op, operand)->ld;
    }
    struct hold turn = {0};
    if (blas->one_caller_at_a_time)
        lock_take(&turn, &one_caller);
    result_register result = routine_form(routine, op.type)->call_fortran(function, at);
    lock_release(&turn);
    if (dot)
        element_store(op.type, at[ARG_c], blas->follows_f2c ? result : result_value(op.type, result));
    return true;
}

static void run_term(const struct task *task, void *blas) {
    gpublas_op op = task_to_op(task);
    if (!call_routine(blas, &op))
        kernel_gemm(&op);
}

/* At most one of a product's views has a shape. That one is exchanged for a dense block. */
static void run_block(const struct task *task, void *blas) {
    struct task dense = *task;
    struct view *shaped = task->out.shape            ? &dense.out
                          : task->term[0].left.shape ? &dense.term[0].left
                                                     : &dense.term[0].right;
    if (shaped->shape == GENERAL) {
        task_split_terms(&dense, run_term, blas);
        return;
    }
    scalar block[BLOCK * BLOCK];
    struct view original = *shaped;
    struct staging staging = {task->type,    &original, {0, 0, original.rows, original.columns},
                              (char *)block, BLOCK,     false};
    *shaped = view_dense((gpublas_matrix){.memory = block, .ld = BLOCK}, original.rows, original.columns);
    if (task->out.shape)
        dense.beta = 0;
    else
        pack(&staging);
    task_split_terms(&dense, run_term, blas);
    if (task->out.shape)
        commit(&staging, task->beta);
}

static void run_part(const struct task *task, void *blas) {
    if (task->routine != GPUBLAS_GEMM) {
        kernel_triangle(task);
        return;
    }
    for (int64_t item = 0; item < task->batch; item++) {
        struct task one = task_items(task, item, 1);
        task_split_shapes(&one, BLOCK, run_block, blas);
    }
}

struct scaling {
    struct staging whole;
    struct grid parts;
    scalar factor;
};

static void scale_part(void *context, int64_t index) {
    const struct scaling *scaling = context;
    struct staging part = staging_part(&scaling->whole, grid_part(&scaling->parts, index));
    commit(&part, scaling->factor);
}

void host_apply_alpha(struct task *task) {
    enum { PART_ELEMENTS = 1 << 16 };
    struct view out = view_as_stored(task->out);
    struct region whole = {0, 0, out.rows, out.columns};
    struct scaling scaling = {
        {task->type, &out, whole, NULL, out.rows, false}, grid_of(whole, PART_ELEMENTS), task->term[0].alpha};
    if (scaling.factor != 1)
        pool_for(scaling.parts.count / 2, scaling.parts.count, scale_part, &scaling);
    task->term[0].alpha = 1;
}

void host_run_task(struct blas *blas, const struct task *task) {
    if (task->routine == GPUBLAS_GEMM) {
        run_part(task, blas);
        return;
    }
    struct task unscaled = *task;
    host_apply_alpha(&unscaled);
    task_split_triangle(&unscaled, BLOCK, run_part, blas);
}

void host_run(struct blas *blas, const gpublas_op *op) {
    for (int64_t item = 0; item < op->batch; item++) {
        gpublas_op one = op_item(op, item);
        if (call_routine(blas, &one))
            continue;
        if (op->routine == GPUBLAS_DOT) {
            threads_dot(op);
            continue;
        }
        struct task task = task_from_op(&one);
        host_run_task(blas, &task);
    }
}

void host_scale(const gpublas_op *op) {
    struct view c = op_view(op, OPERAND_C);
    commit(&(struct staging){op->type, &c, {0, 0, c.rows, c.columns * op->batch}, NULL, c.rows, false},
           op->beta);
}
