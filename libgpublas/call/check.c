/* The argument rules of reference BLAS, and of oneMKL for batches. */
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
    if (call_is_row_major(call))
        return view_dense(view.matrix, view.columns, view.rows);
    return view;
}

static bool is_valid_ld(const struct call *call, const gpublas_op *op, enum operand operand) {
    struct view view = in_memory(call, op, operand);
    return call->routine == &routines[ROUTINE_dot] || view.matrix.ld >= max_int(view.rows, 1);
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

static bool is_valid(const struct call *call, const gpublas_op *op, enum argument argument) {

    switch (argument) {
    case ARG_side:
        return op->side != '?';
    case ARG_uplo:
        return op->uplo != '?';
    case ARG_transa:
        return is_valid_transpose(op);
    case ARG_transb:
        return op->transb != '?';
    case ARG_diag:
        return op->diag != '?';

    case ARG_m:
        return op->m >= 0;
    case ARG_n:
        return call->routine == &routines[ROUTINE_dot] || op->n >= 0;
    case ARG_k:
        return op->k >= 0;
    case ARG_lda:
    case ARG_ldb:
    case ARG_ldc:
        return is_valid_ld(call, op, (enum operand)(argument - ARG_lda));
    case ARG_stride_a:
        return op->a.stride >= 0;
    case ARG_stride_b:
        return op->b.stride >= 0;
    case ARG_stride_c:
        return is_valid_output_stride(call, op);
    case ARG_batch:
        return op->batch >= 0;
    default:
        return true;
    }
}

int call_check(const struct call *call) {
    const enum argument *list = routine_form(call->routine, call->type)->arguments;
    const int *layout = call->at[ARG_layout];
    int first_position = layout ? 2 : 1;
    if (layout && *layout != CBLAS_ROW_MAJOR && *layout != CBLAS_COLUMN_MAJOR)
        return 1;
    for (int i = 0; call->at[ARG_groups] && list[i]; i++)
        if (list[i] == ARG_groups && call_integer(call, ARG_groups) < 0)
            return first_position + i;
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next_as_given(call, &cursor, &op);)
        for (int i = 0; list[i]; i++)
            if (!is_valid(call, &op, list[i]))
                return first_position + i;
    return 0;
}
