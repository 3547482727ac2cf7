#include "call/op.h"

#include "call/signature.h"

gpublas_op op_plain(gpublas_routine routine, gpublas_type type, int64_t m, int64_t n, int64_t k) {
    return (gpublas_op){routine, type, 'L', 'L', 'N', 'N', 'N', 'V', m, n, k, .batch = 1, .alpha = 1};
}

gpublas_op op_scratch_gemm(gpublas_type type, int64_t order, void *memory) {
    gpublas_op op = op_plain(GPUBLAS_GEMM, type, order, order, order);
    op.a = op.b = op.c = (gpublas_matrix){.memory = memory, .ld = order};
    op.c.offset = order * order;
    return op;
}

static struct view general(gpublas_matrix matrix, int64_t height, int64_t width, char letter) {
    if (letter == 'N')
        return view_dense(matrix, height, width);
    return view_transposed(view_dense(matrix, width, height), letter == 'C');
}

static struct view triangle(const gpublas_op *op, gpublas_matrix matrix, int64_t order, enum shape shape) {
    struct view view = general(matrix, order, order, shape == TRIANGULAR ? op->transa : 'N');
    view.shape = shape == HERMITIAN && !gpublas_type_is_complex(op->type) ? SYMMETRIC : shape;
    view.lower = op->uplo == 'L';
    view.unit = op->diag == 'U';
    return view;
}

static struct view view_of_a(const gpublas_op *op) {
    int64_t order = op->side == 'L' ? op->m : op->n;
    switch (op->routine) {
    case GPUBLAS_SYMM:
        return triangle(op, op->a, order, SYMMETRIC);
    case GPUBLAS_HEMM:
        return triangle(op, op->a, order, HERMITIAN);
    case GPUBLAS_TRSM:
    case GPUBLAS_TRMM:
    case GPUBLAS_POTRS:
        return triangle(op, op->a, order, TRIANGULAR);
    case GPUBLAS_POSV:
        return triangle(op, op->a, op->m, HERMITIAN);
    case GPUBLAS_GETRS:
    case GPUBLAS_GESV:
        return view_dense(op->a, op->m, op->m);
    case GPUBLAS_DOT:
        return view_dense(op->a, op->m, op->n);
    default:
        return routine_is_lapack(op->routine) ? (struct view){0} : general(op->a, op->m, op->k, op->transa);
    }
}

static struct view view_of_b(const gpublas_op *op) {
    switch (op->routine) {
    case GPUBLAS_GEMM:
    case GPUBLAS_GEMMT:
        return general(op->b, op->k, op->n, op->transb);
    case GPUBLAS_SYR2K:
    case GPUBLAS_HER2K:
        return general(op->b, op->n, op->k, op->transa);
    case GPUBLAS_SYMM:
    case GPUBLAS_HEMM:
    case GPUBLAS_DOT:
        return view_dense(op->b, op->m, op->n);
    default:
        return (struct view){0};
    }
}

static struct view view_of_c(const gpublas_op *op) {
    switch (op->routine) {
    case GPUBLAS_SYRK:
    case GPUBLAS_SYR2K:
    case GPUBLAS_GEMMT:
        return triangle(op, op->c, op->n, SYMMETRIC);
    case GPUBLAS_HERK:
    case GPUBLAS_HER2K:
    case GPUBLAS_POTRF:
    case GPUBLAS_SYEVD:
        return triangle(op, op->c, op->n, HERMITIAN);
    case GPUBLAS_DOT:
        return view_dense(op->c, 1, 1);
    default:
        return view_dense(op->c, op->m, op->n);
    }
}

struct view op_view(const gpublas_op *op, enum operand operand) {
    return operand == OPERAND_A ? view_of_a(op) : operand == OPERAND_B ? view_of_b(op) : view_of_c(op);
}

gpublas_matrix *op_matrix(gpublas_op *op, enum operand operand) {
    return operand == OPERAND_A ? &op->a : operand == OPERAND_B ? &op->b : &op->c;
}

gpublas_op op_item(const gpublas_op *op, int64_t item) {
    gpublas_op one = *op;
    one.batch = 1;
    for (enum operand operand = 0; operand < OPERANDS; operand++) {
        gpublas_matrix *matrix = op_matrix(&one, operand);
        if (matrix->memory)
            *matrix = (gpublas_matrix){.memory = matrix_address(matrix, op->type, item), .ld = matrix->ld};
    }
    return one;
}

bool op_only_scales(const gpublas_op *op) {
    return !routine_is_lapack(op->routine) && (op->alpha == 0 || op->k == 0);
}

bool op_is_empty(const gpublas_op *op) {
    return op->m == 0 || op->n == 0 || op->batch == 0 || (op_only_scales(op) && op->beta == 1);
}

static double real_flops(const gpublas_op *op) {
    double m = (double)op->m, n = (double)op->n, k = (double)op->k, order = op->side == 'L' ? m : n;
    double small = shorter(m, n), lu = small * small * (longer(m, n) - small / 3);
    switch (op->routine) {
    case GPUBLAS_SYMM:
    case GPUBLAS_HEMM:
    case GPUBLAS_GETRS:
    case GPUBLAS_POTRS:
        return 2 * m * n * order;
    case GPUBLAS_TRSM:
    case GPUBLAS_TRMM:
        return m * n * order;
    case GPUBLAS_SYRK:
    case GPUBLAS_HERK:
    case GPUBLAS_GEMMT:
        return n * n * k;
    case GPUBLAS_GETRF:
        return lu;
    case GPUBLAS_GEQRF:
    case GPUBLAS_GETRI:
        return 2 * lu;
    case GPUBLAS_POTRF:
        return lu / 2;
    case GPUBLAS_GESV:
        return 2 * m * m * (m / 3 + n);
    case GPUBLAS_POSV:
        return m * m * (m / 3 + 2 * n);
    case GPUBLAS_ORGQR:
        return 4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3;
    case GPUBLAS_SYEVD:
        return (op->job == 'V' ? 14 : 4) * n * n * n / 3;
    default:
        return 2 * m * n * k;
    }
}

static double stored_bytes(const gpublas_op *op, enum operand operand) {
    struct view view = op_view(op, operand);
    double matrices = view.matrix.listed || view.matrix.stride ? (double)op->batch : 1;
    return matrices * (double)view.rows * (double)view.columns * (double)type_size(op->type) /
           (view.shape == GENERAL ? 1 : 2);
}

struct work op_work(const gpublas_op *op) {
    if (op_is_empty(op) || op_only_scales(op))
        return (struct work){0};
    double a = stored_bytes(op, OPERAND_A), c = stored_bytes(op, OPERAND_C);
    bool in_place = routine_is_triangular(op->routine) || routine_is_lapack(op->routine);
    return (struct work){
        .flops = real_flops(op) * (double)op->batch * (gpublas_type_is_complex(op->type) ? 4 : 1),
        .bytes_in = a + stored_bytes(op, OPERAND_B) + (in_place ? c : 0),
        .bytes_out = c + (op->routine == GPUBLAS_GESV || op->routine == GPUBLAS_POSV ? a : 0)};
}

int64_t flops_as_size(double flops) {
    return (int64_t)1 << floor_log2((uint64_t)shorter(flops / 2, 0x1p63)) / 3;
}
