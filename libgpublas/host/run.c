#include "host/run.h"

#include "call/op.h"
#include "call/pack.h"
#include "host/kernels.h"
#include "host/threads.h"

/* Blocks on the diagonal go through a buffer of this order on the stack. */
enum { BLOCK = 32 };

static pthread_mutex_t one_caller = PTHREAD_MUTEX_INITIALIZER;

static void release_lock(void) {
    one_caller = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, release_lock);
}

double host_call(void *function, struct frame frame) {
    /* After Fortran's arguments come the hidden lengths of its letters. */
    int64_t *w = frame.words;
    for (int i = frame.word_count; i < COUNT_OF(frame.words); i++)
        w[i] = 1;
    return ((double (*)())function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                                    w[12], w[13], w[14], w[15], w[16], w[17], w[18], w[19], frame.reals[0],
                                    frame.reals[1]);
}

double host_call_fortran(void *function, const struct signature *signature, gpublas_type type,
                         void *const at[ARGUMENT_KINDS]) {
    struct frame frame = {0};
    for (const enum argument *argument = signature->arguments; *argument; argument++)
        frame.words[frame.word_count++] = (intptr_t)at[*argument];
    union {
        double twice;
        float single;
    } result = {host_call(function, frame)};
    return type == GPUBLAS_S ? result.single : result.twice;
}

static bool fits_integers(const struct blas *blas, const gpublas_op *op) {
    return blas->wide ||
           most(most(most(op->m, op->n), op->k), most(most(op->a.ld, op->b.ld), op->c.ld)) <= INT32_MAX;
}

/* BLAS takes vectors, each from its lowest address. */
static gpublas_op as_vectors(gpublas_op op) {
    if (op.n == 1) {
        op.n = op.m;
        op.a.ld = op.b.ld = 1;
    }
    op.a.offset += least(op.a.ld, 0) * (op.n - 1);
    op.b.offset += least(op.b.ld, 0) * (op.n - 1);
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
    const struct signature *signature = signature_of(given->routine, given->type);
    void *function = blas_routine(blas, signature, given->type);
    bool dot = given->routine == GPUBLAS_DOT;
    /* OpenBLAS's gemmt works a column at a time, and some releases of it are wrong. */
    if (!function || !fits_integers(blas, given) || (dot && given->m > 1 && given->n > 1) ||
        given->routine == GPUBLAS_GEMMT)
        return false;
    gpublas_op op = dot ? as_vectors(*given) : *given;
    if (op.routine == GPUBLAS_HERK || op.routine == GPUBLAS_HER2K)
        make_diagonal_real(&op);
    scalar alpha, beta;
    element_store(scalar_type(op.routine, op.type, ARG_ALPHA), &alpha, op.alpha);
    element_store(scalar_type(op.routine, op.type, ARG_BETA), &beta, op.beta);
    /* Little-endian, so a 64-bit integer serves a library with 32. */
    void *at[ARGUMENT_KINDS] = {
        [ARG_SIDE] = &op.side, [ARG_UPLO] = &op.uplo, [ARG_TRANSA] = &op.transa, [ARG_TRANSB] = &op.transb,
        [ARG_DIAG] = &op.diag, [ARG_M] = &op.m,       [ARG_N] = &op.n,           [ARG_K] = &op.k,
        [ARG_ALPHA] = &alpha,  [ARG_BETA] = &beta};
    for (enum operand operand = 0; operand < OPERANDS; operand++) {
        at[ARG_A + operand] = matrix_address(op_matrix(&op, operand), op.type, 0);
        at[ARG_LDA + operand] = &op_matrix(&op, operand)->ld;
    }
    if (blas->one_caller_at_a_time)
        pthread_mutex_lock(&one_caller);
    double value = host_call_fortran(function, signature, op.type, at);
    if (blas->one_caller_at_a_time)
        pthread_mutex_unlock(&one_caller);
    if (dot)
        element_store(op.type, at[ARG_C], value);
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

void host_run_task(struct blas *blas, const struct task *task) {
    if (task->routine == GPUBLAS_GEMM)
        run_part(task, blas);
    else
        task_split_triangle(task, BLOCK, run_part, blas);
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
