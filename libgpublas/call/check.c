/* The argument rules of reference BLAS and LAPACK, and of oneMKL for batches. */
#include "call/call.h"
#include "call/op.h"

static bool is_valid_transpose(const gpublas_op *op) {
    if (op->routine == GPUBLAS_SYRK || op->routine == GPUBLAS_SYR2K)
        return op->transa == 'N' || op->transa == 'T';
    if (op->routine == GPUBLAS_HERK || op->routine == GPUBLAS_HER2K)
        return op->transa == 'N' || op->transa == 'C';
    return op->transa != '?';
}

/* The operand as memory holds it: `rows` run contiguously. */
static struct view in_memory(const struct call *call, const gpublas_op *op, enum operand operand) {
    struct view view = op_view(op, operand);
    if (call->layout == CBLAS_ROW_MAJOR)
        return view_dense(view.matrix, view.columns, view.rows);
    return view;
}

static bool is_valid_ld(const struct call *call, const gpublas_op *op, enum operand operand) {
    struct view view = in_memory(call, op, operand);
    return call->signature == &signatures[SIGNATURE_dot] || view.matrix.ld >= most(view.rows, 1);
}

/* Outputs must not overlap: they follow one another, or stand side by side within the leading dimension. */
static bool is_valid_output_stride(const struct call *call, const gpublas_op *op) {
    struct view c = in_memory(call, op, OPERAND_C);
    __int128 stride = c.matrix.stride, ld = c.matrix.ld;
    if (op->batch <= 1 || op->m == 0 || op->n == 0)
        return stride >= 0;
    return stride >= ld * (c.columns - 1) + c.rows ||
           (stride >= c.rows && stride * (op->batch - 1) + c.rows <= ld);
}

static double least_workspace(const gpublas_op *op, enum argument argument) {
    double n = (double)op->n;
    bool vectors = op->job == 'V';
    if (op->routine != GPUBLAS_SYEVD)
        return longer(n, 1);
    if (argument == ARG_LIWORK)
        return vectors ? 3 + 5 * n : 1;
    if (argument == ARG_LWORK && gpublas_type_is_complex(op->type))
        return vectors ? 2 * n + n * n : n + 1;
    if (argument == ARG_LWORK)
        return vectors ? 1 + 6 * n + 2 * n * n : 2 * n + 1;
    return vectors ? 1 + 5 * n + 2 * n * n : longer(n, 1);
}

static bool is_valid(const struct call *call, const gpublas_op *op, enum argument argument) {
    bool builds_q = op->routine == GPUBLAS_ORGQR;
    switch (argument) {
    case ARG_SIDE:
        return op->side != '?';
    case ARG_UPLO:
        return op->uplo != '?';
    case ARG_TRANSA:
        return is_valid_transpose(op);
    case ARG_TRANSB:
        return op->transb != '?';
    case ARG_DIAG:
        return op->diag != '?';
    case ARG_JOB:
        return op->job != '?';
    case ARG_M:
        return op->m >= 0;
    case ARG_N:
        return call->signature == &signatures[SIGNATURE_dot] || (op->n >= 0 && (!builds_q || op->n <= op->m));
    case ARG_K:
        return op->k >= 0 && (!builds_q || op->k <= op->n);
    case ARG_LDA:
    case ARG_LDB:
    case ARG_LDC:
        return is_valid_ld(call, op, (enum operand)(argument - ARG_LDA));
    case ARG_STRIDE_A:
        return op->a.stride >= 0;
    case ARG_STRIDE_B:
        return op->b.stride >= 0;
    case ARG_STRIDE_C:
        return is_valid_output_stride(call, op);
    case ARG_BATCH:
        return op->batch >= 0;
    case ARG_LWORK:
    case ARG_LRWORK:
    case ARG_LIWORK:
        return (double)call_integer(call, argument, 0) >= least_workspace(op, argument);
    default:
        return true;
    }
}

int call_check(const struct call *call) {
    const enum argument *arguments = call->signature->arguments;
    int first_position = 1 + call->layout_first;
    if (call->layout != CBLAS_ROW_MAJOR && call->layout != CBLAS_COLUMN_MAJOR)
        return 1;
    for (int i = 0; call->at[ARG_GROUPS] && arguments[i]; i++)
        if (arguments[i] == ARG_GROUPS && call_integer(call, ARG_GROUPS, 0) < 0)
            return first_position + i;
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next_as_given(call, &cursor, &op);)
        for (int i = 0; arguments[i]; i++)
            if (!is_valid(call, &op, arguments[i]))
                return first_position + i;
    return 0;
}
