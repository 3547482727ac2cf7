#include "host/threads.h"

#include "base/fp_mode.h"
#include "base/lock.h"
#include "base/pool.h"
#include "call/op.h"
#include "host/kernels.h"

enum { DOT_PART = 1 << 15, DOT_PARTS_A_ROUND = 2048, LARGEST_SIDE = 1024, LARGEST_VOLUME = 1 << 22 };

/* Less than this is not worth a thread's waking, or a turn at the lock. */
static const double SECONDS_A_THREAD = 30e-6;
static const double WORK_A_TURN = 4e5;

struct dot {
    const gpublas_op *op;
    struct grid grid;
    int64_t first;
    double sums[DOT_PARTS_A_ROUND];
};

static void sum_part(void *context, int64_t index) {
    struct dot *dot = context;
    dot->sums[index] = kernel_dot(dot->op, grid_part(&dot->grid, dot->first + index));
}

void threads_dot(const gpublas_op *op) {
    /* Only the caller has its rounding mode. */
    bool is_directed = !fp_rounds_to_nearest();
    struct fp_mode mode = fp_mode_enter();
    if (is_directed)
        fp_mode_leave(mode);
    struct dot dot;
    dot.op = op;
    dot.grid = grid_of((struct region){0, 0, op->m, op->n}, DOT_PART);
    double sum = 0;
    for (dot.first = 0; dot.first < dot.grid.count; dot.first += DOT_PARTS_A_ROUND) {
        int64_t parts = min_int(DOT_PARTS_A_ROUND, dot.grid.count - dot.first);
        pool_for(is_directed ? 1 : parts / 2, parts, sum_part, &dot);
        for (int64_t i = 0; i < parts; i++)
            sum += dot.sums[i];
    }
    element_store(op->type, matrix_address(&op->c, op->type, 0), sum);
    fp_mode_leave(mode);
}

bool threads_can_multiply(const gpublas_op *op) {
    return op->routine == GPUBLAS_GEMM && !op_is_empty(op) && !op_only_scales(op) &&
           max_int(max_int(op->m, op->n), op->k) <= LARGEST_SIDE && op->m * op->n * op->k <= LARGEST_VOLUME;
}

struct batch {
    const struct call *call;
    struct lock lock;
    atomic_bool stop;
    struct cursor cursor;
    gpublas_op rest; /* of the current group */
};

static bool take_products(struct batch *batch, gpublas_op *products) {
    HOLD(&batch->lock);
    gpublas_op *rest = &batch->rest;
    while (rest->batch == 0 || !threads_can_multiply(rest))
        if (!call_next(batch->call, &batch->cursor, rest))
            return false;
    /* Padded, for the cost of a product's start and of its short columns. */
    int64_t each = (rest->m + 16) * (rest->n + 4) * (rest->k + 4);
    *products = *rest;
    products->batch = clamp((int64_t)WORK_A_TURN / each, 1, rest->batch);
    rest->batch -= products->batch;
    for (enum operand operand = 0; operand < OPERANDS; operand++)
        *op_matrix(rest, operand) = matrix_from_item(*op_matrix(rest, operand), products->batch);
    return true;
}

static void multiply_products(void *context) {
    struct batch *batch = context;
    for (gpublas_op products; !batch->stop && take_products(batch, &products);)
        kernel_gemm(&products);
}

void threads_multiply(const struct call *call, double seconds) {
    struct fp_mode mode = fp_mode_enter();
    struct batch batch = {.call = call};
    pool_run((int64_t)(seconds / SECONDS_A_THREAD), multiply_products, &batch, &batch.stop);
    fp_mode_leave(mode);
}
