#include "call/op.h"

gpublas_op op_plain(gpublas_routine routine, gpublas_type type, int64_t m, int64_t n, int64_t k) {
    return (gpublas_op){routine, type, 'L', 'L', 'N', 'N', 'N', m, n, k, .batch = 1, .alpha = 1};
}

gpublas_op op_scratch_gemm(gpublas_type type, int64_t order, void *memory) {
    gpublas_op op = op_plain(GPUBLAS_GEMM, type, order, order, order);
    op.a = op.b = op.c = (gpublas_matrix){.memory = memory, .ld = order};
    op.c.offset = order * order;
    return op;
}

static struct view general(gpublas_matrix matrix, int64_t height, int64_t width, char letter) {
    if (letter == 'T' || letter == 'C')
        return view_transposed(view_dense(matrix, width, height), letter == 'C');
    struct view view = view_dense(matrix, height, width);
    view.conjugated = letter == 'R';
    return view;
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
        return triangle(op, op->a, order, TRIANGULAR);
    case GPUBLAS_DOT:
        return view_dense(op->a, op->m, op->n);
    default:
        return general(op->a, op->m, op->k, op->transa);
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
    return op->alpha == 0 || op->k == 0;
}

bool op_is_empty(const gpublas_op *op) {
    return op->m == 0 || op->n == 0 || op->batch == 0 || (op_only_scales(op) && op->beta == 1);
}

static double real_flops(const gpublas_op *op) {
    double m = (double)op->m, n = (double)op->n, k = (double)op->k, order = op->side == 'L' ? m : n;

    switch (op->routine) {
    case GPUBLAS_SYMM:
    case GPUBLAS_HEMM:
        return 2 * m * n * order;
    case GPUBLAS_TRSM:
    case GPUBLAS_TRMM:
        return m * n * order;
    case GPUBLAS_SYRK:
    case GPUBLAS_HERK:
    case GPUBLAS_GEMMT:
        return n * n * k;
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

/* Each further device needs its own copy of what the parts have in common. */
static double repeated_share(const gpublas_op *op) {
    double m = (double)op->m, n = (double)op->n, order = op->side == 'L' ? m : n;
    if (op->batch > 1)
        return 0;
    if (op_is_triangular(op))
        return order * order / (order * order + 2 * m * n);
    return op->routine == GPUBLAS_GEMM ? min_real(m, n) / (m + n) : 0.5;
}

struct work op_work(const gpublas_op *op) {
    bool is_dot = op->routine == GPUBLAS_DOT;
    struct work work = {
        op->type,         .host_efficiency = 1, .device_efficiency = 1, .host_is_serial = is_dot,
        .overlaps = true, .splits = !is_dot};
    if (op_is_empty(op) || op_only_scales(op))
        return work;
    work.matrices = (double)op->batch;
    work.flops = real_flops(op) * work.matrices * (gpublas_type_is_complex(op->type) ? 4 : 1);
    work.bytes_out = stored_bytes(op, OPERAND_C);
    work.bytes_in = stored_bytes(op, OPERAND_A) + stored_bytes(op, OPERAND_B) +
                    (op_is_triangular(op) ? work.bytes_out : 0);
    work.repeated_bytes = work.bytes_in * repeated_share(op);
    return work;
}

void work_add(struct work *total, struct work part) {
    part.flops += total->flops;
    part.matrices += total->matrices;
    part.bytes_in += total->bytes_in;
    part.bytes_out += total->bytes_out;
    part.repeated_bytes += total->repeated_bytes;
    *total = part;
}

int64_t flops_as_size(double flops) {
    return (int64_t)1 << floor_log2((uint64_t)min_real(flops / 2, 0x1p63)) / 3;
}
