/* Each routine's result satisfies an equation between products, and sampled elements of that are checked. */
#include "call/task.h"
#include "operands.h"

#include <complex.h>
#include <float.h>
#include <math.h>

enum { SAMPLES = 24 };

typedef long double complex precise;

/* Zero if the equation holds; `size` bounds its rounding error. */
struct residual {
    gpublas_type type;
    int64_t item, terms;
    precise value;
    long double size;
};

static precise element(const struct residual *residual, struct view view, int64_t i, int64_t j) {
    int64_t row = view.transposed ? j : i, column = view.transposed ? i : j;
    bool mirrored = view.shape != GENERAL && (view.lower ? row < column : row > column);
    if (view.shape == TRIANGULAR && (mirrored || (view.unit && i == j)))
        return !mirrored;
    int64_t index = mirrored ? column + row * view.matrix.ld : row + column * view.matrix.ld;
    precise value =
        element_load(residual->type, matrix_address(&view.matrix, residual->type, residual->item) +
                                         index * type_size(residual->type));
    if (view.shape == HERMITIAN && i == j)
        return creall(value);
    return view.conjugated != (mirrored && view.shape == HERMITIAN) ? conjl(value) : value;
}

static void add(struct residual *residual, precise term) {
    residual->value += term;
    residual->size += fabsl(creall(term)) + fabsl(cimagl(term));
    residual->terms++;
}

static void add_product(struct residual *residual, precise alpha, struct view left, struct view right,
                        int64_t i, int64_t j) {
    for (int64_t l = 0; l < least(view_width(&left), view_height(&right)); l++)
        add(residual, alpha * element(residual, left, i, l) * element(residual, right, l, j));
}

static struct view in_array(struct view view, void *array) {
    view.matrix.memory = array;
    return view;
}

static struct view shaped(struct view view, enum shape shape, bool lower, bool unit) {
    view.shape = shape;
    view.lower = lower;
    view.unit = unit;
    return view;
}

static void check_blas(struct residual *residual, const struct operands *operands, int64_t i, int64_t j) {
    struct task task = task_from_op(&operands->op);
    struct view old = in_array(task.out, operands->initial[OPERAND_C]);
    int64_t row = task.out.transposed ? j : i, column = task.out.transposed ? i : j;
    if (task.routine != GPUBLAS_GEMM) {
        add_product(residual, 1, task.term[0].left, task.routine == GPUBLAS_TRSM ? task.out : old, row,
                    column);
        add(residual, -element(residual, task.routine == GPUBLAS_TRSM ? old : task.out, row, column));
        return;
    }
    if (region_is_empty(view_clip(&task.out, (struct region){i, j, 1, 1})))
        row = j, column = i;
    for (int t = 0; t < task.terms; t++)
        add_product(residual, task.term[t].alpha, task.term[t].left, task.term[t].right, row, column);
    if (task.beta != 0)
        add(residual, task.beta * element(residual, old, row, column));
    add(residual, -element(residual, task.out, row, column));
}

/* The row of the original matrix that the pivots move to row i. */
static int64_t unpivoted(const int32_t *pivots, int64_t count, int64_t i) {
    for (int64_t l = count - 1; l >= 0; l--)
        i = i == l ? pivots[l] - 1 : i == pivots[l] - 1 ? l : i;
    return i;
}

static void check_solve(struct residual *residual, const struct operands *operands, int64_t i, int64_t j) {
    const gpublas_op *op = &operands->op;
    struct view c = op_view(op, OPERAND_C), a = view_dense(op->a, op->m, op->m);
    a = in_array(a, operands->factored ? operands->factored : operands->initial[OPERAND_A]);
    if (op->routine == GPUBLAS_POTRS || op->routine == GPUBLAS_POSV)
        a = shaped(a, HERMITIAN, op->uplo == 'L', false);
    add_product(residual, 1, op->transa == 'N' ? a : view_transposed(a, op->transa == 'C'), c, i, j);
    add(residual, -element(residual, in_array(c, operands->initial[OPERAND_C]), i, j));
}

static void check_lapack(struct residual *residual, const struct operands *operands, int64_t i, int64_t j) {
    const gpublas_op *op = &operands->op;
    struct view old = in_array(op_view(op, OPERAND_C), operands->initial[OPERAND_C]),
                c = view_dense(op->c, op->m, op->n);
    struct view upper = shaped(c, TRIANGULAR, false, false),
                lower = shaped(c, TRIANGULAR, true, op->routine == GPUBLAS_GETRF);
    switch (op->routine) {
    case GPUBLAS_GETRF:
        add_product(residual, 1, lower, upper, i, j);
        add(residual, -element(residual, old, unpivoted(operands->vector, least(op->m, op->n), i), j));
        break;
    case GPUBLAS_POTRF:
        lower = op->uplo == 'L' ? lower : view_transposed(upper, true);
        add_product(residual, 1, lower, view_transposed(lower, true), i, j);
        add(residual, -element(residual, old, i, j));
        break;
    case GPUBLAS_GETRI:
        add_product(residual, 1, c, in_array(c, operands->factored), i, j);
        add(residual, -(i == j));
        break;
    case GPUBLAS_GEQRF:
        add_product(residual, 1, view_transposed(upper, true), upper, i % op->n, j);
        add_product(residual, -1, view_transposed(old, true), old, i % op->n, j);
        break;
    case GPUBLAS_ORGQR:
        add_product(residual, 1, view_transposed(c, true), c, i % op->n, j);
        add(residual, -(i % op->n == j));
        break;
    case GPUBLAS_SYEVD:
        for (int64_t l = 0; l < op->n && op->job == 'N'; l++)
            add(residual, element(residual, old, l, l) -
                              element_load(type_real(op->type),
                                           (char *)operands->vector + l * type_size(type_real(op->type))));
        if (op->job == 'V') {
            add_product(residual, 1, old, c, i, j);
            add(residual, -element(residual, c, i, j) *
                              element_load(type_real(op->type),
                                           (char *)operands->vector + j * type_size(type_real(op->type))));
        }
        break;
    default:
        check_solve(residual, operands, i, j);
    }
}

/* LAPACK bounds the error of a whole matrix, not of each element. */
static bool is_small(const struct residual *residual, const gpublas_op *op) {
    long double slack =
        routine_is_lapack(op->routine) ? 16 * (long double)most(op->m, op->n) : 8 + sqrtl(residual->terms);
    return cabsl(residual->value) <=
           slack * (gpublas_type_is_double(op->type) ? DBL_EPSILON : FLT_EPSILON) * residual->size;
}

static bool dot_is_right(const struct operands *operands) {
    const gpublas_op *op = &operands->op;
    struct residual residual = {.type = op->type, .value = -operands->dot, .terms = op->m * op->n};
    for (int64_t j = 0; j < op->n; j++)
        for (int64_t i = 0; i < op->m; i++) {
            double term = __real__ element_load(op->type, (char *)op->a.memory +
                                                              (i + j * op->a.ld) * type_size(op->type)) *
                          __real__ element_load(op->type, (char *)op->b.memory +
                                                              (i + j * op->b.ld) * type_size(op->type));
            residual.value += term;
            residual.size += fabs(term);
        }
    /* The terms' signs are random, so the partial sums, and their errors, grow only as a square root. */
    residual.size /= sqrtl(residual.terms) / 4 + 1;
    return is_small(&residual, op);
}

bool operands_are_right(const struct operands *operands) {
    const gpublas_op *op = &operands->op;
    if (op->routine == GPUBLAS_DOT)
        return dot_is_right(operands);
    bool right = !routine_is_lapack(op->routine) || *(int32_t *)operands->at[ARG_INFO] == 0;
    /* These rows are in every group of a batch. The first sample is the last element. */
    int64_t rows = workload_group(operands->workload, operands->workload->groups - 1).m;
    for (uint64_t sample = 0, draw = 0; sample < SAMPLES && right;
         sample++, draw = hash_add(draw >> 7, sample)) {
        struct residual residual = {.type = op->type, .item = op->batch - 1 - (int64_t)(draw % op->batch)};
        (routine_is_lapack(op->routine) ? check_lapack : check_blas)(
            &residual, operands, rows - 1 - (int64_t)((draw >> 9) % rows),
            op->n - 1 - (int64_t)((draw >> 21) % op->n));
        right = is_small(&residual, op);
    }
    return right;
}
