/* What an operation reads, writes and costs. */
#ifndef GPUBLAS_CALL_OP_H
#define GPUBLAS_CALL_OP_H

#include "call/view.h"
#include "call/work.h"

enum operand { OPERAND_A, OPERAND_B, OPERAND_C, OPERANDS };

/* With alpha = 1, beta = 0, no transposes, lower triangles on the left, and no matrices yet. */
gpublas_op op_plain(gpublas_routine routine, gpublas_type type, int64_t m, int64_t n, int64_t k);

/* A gemm of this order whose inputs are at the start of `memory`, and whose output follows them. */
gpublas_op op_scratch_gemm(gpublas_type type, int64_t order, void *memory);

/* Empty for an operand that the routine lacks. */
struct view op_view(const gpublas_op *op, enum operand operand);

gpublas_matrix *op_matrix(gpublas_op *op, enum operand operand);

/* One product of a batch, with plain matrices. */
gpublas_op op_item(const gpublas_op *op, int64_t item);

/* Nothing to read or write. */
bool op_is_empty(const gpublas_op *op);

/* alpha or k is 0: c is scaled by beta, and a and b are not read. */
bool op_only_scales(const gpublas_op *op);

static inline bool op_is_triangular(const gpublas_op *op) {
    return op->routine == GPUBLAS_TRSM || op->routine == GPUBLAS_TRMM;
}

struct work op_work(const gpublas_op *op);

/* Adds one group of a batch to a total that began as zeros. */
void work_add(struct work *total, struct work part);

/* The n for which a real n x n x n gemm has these flops, rounded down to a power of two. */
int64_t flops_as_size(double flops);

#endif
