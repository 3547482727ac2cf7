/* What an operation reads, writes and costs. */
#ifndef GPUBLAS_CALL_OP_H
#define GPUBLAS_CALL_OP_H

#include "call/view.h"

enum operand { OPERAND_A, OPERAND_B, OPERAND_C, OPERANDS };

/* Empty for an operand that the routine lacks, and for a factorization's vector b. */
struct view op_view(const gpublas_op *op, enum operand operand);

gpublas_matrix *op_matrix(gpublas_op *op, enum operand operand);

/* One product of a batch, with plain matrices. */
gpublas_op op_item(const gpublas_op *op, int64_t item);

/* Nothing to read or write. */
bool op_is_empty(const gpublas_op *op);

/* alpha or k is 0: c is scaled by beta, and a and b are not read. */
bool op_only_scales(const gpublas_op *op);

struct work {
    double flops;
    double bytes_in, bytes_out; /* the least that a device must receive and send */
};

struct work op_work(const gpublas_op *op);

/* The n for which a real n x n x n gemm has these flops, rounded down to a power of two. */
int64_t flops_as_size(double flops);

#endif
