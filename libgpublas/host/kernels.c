#include "host/kernels.h"

#include <string.h>

/* So that each clone of a VECTORISED function gets its own copy. */
#define INLINED inline __attribute__((always_inline))

enum { VECTOR_BYTES = 64, SLIVER_DEPTH = 128, TILE_COLUMNS = 4, DOT_LINES_AHEAD = 32 };

/* How to walk op(matrix). */
struct steps {
    int64_t down, across;
    int imaginary_sign;
};

static INLINED struct steps steps_for(bool transposed, bool conjugated, int64_t ld) {
    return (struct steps){transposed ? ld : 1, transposed ? 1 : ld, conjugated ? -1 : 1};
}

static INLINED struct steps steps_by_letter(char letter, int64_t ld) {
    return steps_for(letter == 'T' || letter == 'C', letter == 'C' || letter == 'R', ld);
}

#define TEMPLATE "host/kernels.inc"
#include "call/each_type.h"

void kernel_gemm(const gpublas_op *op) {
    static __typeof__(sgemm) *const gemm[] = {FOR_EACH_TYPE(gemm)};
    for (int64_t item = 0; item < op->batch; item++)
        gemm[op->type](op, item);
}

void kernel_triangle(const struct task *task) {
    static __typeof__(striangle) *const triangle[] = {FOR_EACH_TYPE(triangle)};
    triangle[task->type](task);
}

double kernel_dot(const gpublas_op *op, struct region region) {
    __typeof__(sdot) *dot = op->type == GPUBLAS_S ? sdot : ddot;
    gpublas_matrix x = view_part(view_dense(op->a, op->m, op->n), region).matrix;
    gpublas_matrix y = view_part(view_dense(op->b, op->m, op->n), region).matrix;
    if (region.rows == 1)
        return dot(matrix_address(&x, op->type, 0), x.ld, matrix_address(&y, op->type, 0), y.ld,
                   region.columns);
    double sum = 0;
    for (int64_t j = 0; j < region.columns; j++, x.offset += x.ld, y.offset += y.ld)
        sum += dot(matrix_address(&x, op->type, 0), 1, matrix_address(&y, op->type, 0), 1, region.rows);
    return sum;
}
