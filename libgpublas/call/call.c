#include "call/call.h"

#include "call/element.h"

#include <string.h>

#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        __typeof__(a) swapped = (a);                                                                         \
        (a) = (b);                                                                                           \
        (b) = swapped;                                                                                       \
    } while (0)

/* A grouped batch has arrays in place of all values but these. */
static bool comes_by_value(const struct call *call, enum argument argument, bool is_grouped) {
    enum argument_kind kind = arguments[argument].kind;
    if (is_grouped)
        return argument == ARG_layout || argument == ARG_groups;
    return kind != KIND_ARRAY && (kind != KIND_SCALAR || !gpublas_type_is_complex(call->type));
}

void call_locate_arguments(struct call *call, void *const passed[ARGUMENTS]) {
    memcpy(call->at, passed, sizeof call->at);
    for (const enum argument *argument = routine_form(call->routine, call->type)->arguments;
         call->cblas && *argument; argument++)
        if (!comes_by_value(call, *argument, passed[ARG_groups]))
            memcpy(&call->at[*argument], passed[*argument], sizeof(void *));
    if (call->routine->family == FAMILY_DOT)
        call->at[ARG_c] = &call->result;
}

bool call_is_row_major(const struct call *call) {
    return call->at[ARG_layout] && *(int *)call->at[ARG_layout] == CBLAS_ROW_MAJOR;
}

/* By value or not, a narrow integer is the first four bytes: both supported processors are little-endian. */
int64_t call_integer_at(const struct call *call, enum argument argument, int64_t index) {
    int64_t wide;
    int32_t narrow;
    if (call->wide)
        return memcpy(&wide, (int64_t *)call->at[argument] + index, sizeof wide), wide;
    return memcpy(&narrow, (int32_t *)call->at[argument] + index, sizeof narrow), narrow;
}

void call_store_integer(const struct call *call, enum argument argument, int64_t index, int64_t value) {
    if (call->wide)
        ((int64_t *)call->at[argument])[index] = value;
    else
        ((int32_t *)call->at[argument])[index] = (int32_t)value;
}

static int64_t integer_or(const struct call *call, enum argument argument, int64_t group, int64_t otherwise) {
    return call->at[argument] ? call_integer_at(call, argument, group) : otherwise;
}

/* The first letter of each set is also what a routine without that argument gets. */
static char letter(const struct call *call, enum argument argument, int64_t group) {
    static const struct {
        int first_enum;
        const char *letters, *as_real;
    } sets[] = {[ARG_side] = {141, "LR", "LR"},
                [ARG_uplo] = {121, "UL", "UL"},
                [ARG_transa] = {111, "NTCR", "NTTN"},
                [ARG_transb] = {111, "NTCR", "NTTN"},
                [ARG_diag] = {131, "NU", "NU"}};
    const char *letters = sets[argument].letters;
    if (!call->at[argument])
        return *letters;
    int value = 0;
    if (call->cblas)
        memcpy(&value, (int *)call->at[argument] + group, sizeof value);
    for (int i = 0; letters[i] && i < 3 + call->conjugates_alone; i++)
        if (call->cblas ? value == sets[argument].first_enum + i
                        : (((char *)call->at[argument])[group] & ~('a' ^ 'A')) == letters[i])
            return (gpublas_type_is_complex(call->type) ? letters : sets[argument].as_real)[i];
    return '?';
}

/* `which` is 0 for alpha and 1 for beta. */
static scalar scalar_or(const struct call *call, int which, int64_t group, scalar otherwise) {
    if (call->at[ARG_real_alpha + which])
        return element_load(type_real(call->type), call->at[ARG_real_alpha + which]);
    const char *values = call->at[(call->at[ARG_groups] ? ARG_alphas : ARG_alpha) + which];
    return values ? element_load(call->type, values + group * type_size(call->type)) : otherwise;
}

static gpublas_matrix matrix(const struct call *call, int operand, const struct cursor *cursor) {
    bool listed = call->at[ARG_groups];
    void **address = call->at[ARG_a + operand];
    return (gpublas_matrix){.memory = listed && address ? address + cursor->first_matrix : address,
                            .ld = integer_or(call, ARG_lda + operand, cursor->group, 1),
                            .stride = integer_or(call, ARG_stride_a + operand, 0, 0),
                            .listed = listed};
}

bool call_next_as_given(const struct call *call, struct cursor *cursor, gpublas_op *op) {
    int64_t group = cursor->group;
    if (group >= integer_or(call, ARG_groups, 0, 1))
        return false;
    gpublas_routine routine = call->routine->operation;
    int64_t n = call_integer_at(call, ARG_n, group);
    *op = (gpublas_op){.routine = routine,
                       .type = call->type,
                       .side = letter(call, ARG_side, group),
                       .uplo = letter(call, ARG_uplo, group),
                       .transa = letter(call, ARG_transa, group),
                       .transb = letter(call, ARG_transb, group),
                       .diag = letter(call, ARG_diag, group),

                       .m = integer_or(call, ARG_m, group, routine == GPUBLAS_DOT ? 1 : n),
                       .n = n,
                       .k = integer_or(call, ARG_k, group, 1),
                       .batch = integer_or(call, ARG_batch, group, 1),
                       .alpha = scalar_or(call, 0, group, 1),
                       .beta = scalar_or(call, 1, group, 0),
                       .a = matrix(call, 0, cursor),
                       .b = matrix(call, 1, cursor),
                       .c = matrix(call, 2, cursor)};
    cursor->group++;
    cursor->first_matrix += op->batch > 0 ? op->batch : 0;
    return true;
}

/* A row-major matrix is its transpose in column-major storage, so the whole equation is transposed. */
static void transpose_equation(gpublas_op *op) {
    op->uplo = op->uplo == 'U' ? 'L' : 'U';
    op->side = op->side == 'L' ? 'R' : 'L';
    SWAP(op->m, op->n);
    switch (op->routine) {
    case GPUBLAS_GEMM:
    case GPUBLAS_GEMMT:
        SWAP(op->a, op->b);
        SWAP(op->transa, op->transb);
        break;
    case GPUBLAS_SYRK:
    case GPUBLAS_SYR2K:
        op->transa = op->transa == 'N' ? 'T' : 'N';
        break;
    case GPUBLAS_HERK:
    case GPUBLAS_HER2K:
        op->transa = op->transa == 'N' ? 'C' : 'N';
        op->alpha = conjugate(op->alpha);
        break;
    default:
        break;
    }
}

/* A negative increment starts at the far end. Two unit increments make a column, which is what kernels like.
 */
static void place_vectors(gpublas_op *op) {
    op->n = op->n > 0 ? op->n : 0;
    if (op->a.ld == op->b.ld && (op->a.ld == op->m || op->a.ld == -1)) {
        op->a.ld = op->b.ld = op->m *= op->n;
        op->n = 1;
    }
    op->a.offset = op->a.ld < 0 ? (1 - op->n) * op->a.ld : 0;
    op->b.offset = op->b.ld < 0 ? (1 - op->n) * op->b.ld : 0;
}

bool call_next(const struct call *call, struct cursor *cursor, gpublas_op *op) {
    if (!call_next_as_given(call, cursor, op))
        return false;
    if (call_is_row_major(call))
        transpose_equation(op);
    if (op->routine == GPUBLAS_DOT)
        place_vectors(op);
    return true;
}
