#include "call/call.h"

#include "call/element.h"

#include <string.h>

#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        __typeof__(a) swapped = (a);                                                                         \
        (a) = (b);                                                                                           \
        (b) = swapped;                                                                                       \
    } while (0)

/* Returns the address of the argument's value. */
static void *read_argument(struct call *call, enum argument argument, bool by_value, va_list *words) {
    struct frame *frame = &call->frame;
    if (by_value && argument_is_scalar(argument) &&
        !gpublas_type_is_complex(scalar_type(call->signature->routine, call->type, argument)))
        return &frame->reals[frame->real_count++];
    int64_t *word = &frame->words[frame->word_count++];
    *word = va_arg(*words, int64_t);
    return by_value && (argument_is_letter(argument) || argument_is_integer(argument)) ? word : (void *)*word;
}

void call_read(struct call *call, const struct signature *signature, gpublas_type type, bool cblas, bool wide,
               const double reals[2], va_list given) {
    *call = (struct call){signature,
                          type,
                          cblas,
                          wide,
                          .layout_first = cblas && signature->routine != GPUBLAS_DOT,
                          .layout = CBLAS_COLUMN_MAJOR,
                          .frame.reals = {reals[0], reals[1]}};
    bool grouped = signature == &signatures[SIGNATURE_gemm_batch];
    va_list words;
    va_copy(words, given);
    if (call->layout_first)
        call->layout = (int)(call->frame.words[call->frame.word_count++] = va_arg(words, int64_t));
    for (const enum argument *argument = signature->arguments; *argument; argument++)
        call->at[*argument] =
            read_argument(call, *argument, cblas && (!grouped || *argument == ARG_GROUPS), &words);
    va_end(words);
    if (signature->routine == GPUBLAS_DOT)
        call->at[ARG_C] = &call->result;
}

/* By value or not, a narrow integer is the first four bytes: both supported processors are little-endian. */
int64_t call_integer(const struct call *call, enum argument argument, int64_t index) {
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
    return call->at[argument] ? call_integer(call, argument, group) : otherwise;
}

/* The first letter of each set is also what a routine without that argument gets. */
static char letter(const struct call *call, enum argument argument, int64_t group) {
    static const struct {
        int first_enum, count;
        char letters[4];
    } sets[] = {[ARG_SIDE] = {141, 2, "LR"},    [ARG_UPLO] = {121, 2, "UL"}, [ARG_TRANSA] = {111, 3, "NTC"},
                [ARG_TRANSB] = {111, 3, "NTC"}, [ARG_DIAG] = {131, 2, "NU"}, [ARG_JOB] = {0, 2, "NV"}};
    if (!call->at[argument])
        return sets[argument].letters[0];
    int value = 0;
    if (call->cblas)
        memcpy(&value, (int *)call->at[argument] + group, sizeof value);
    for (int i = 0; i < sets[argument].count; i++) {
        char known = sets[argument].letters[i];
        if (call->cblas ? value == sets[argument].first_enum + i
                        : (((char *)call->at[argument])[group] & ~('a' ^ 'A')) == known)
            return known == 'C' && !gpublas_type_is_complex(call->type) ? 'T' : known;
    }
    return '?';
}

static scalar scalar_or(const struct call *call, enum argument argument, int64_t group, scalar otherwise) {
    gpublas_type type = scalar_type(call->signature->routine, call->type, argument);
    return call->at[argument] ? element_load(type, (char *)call->at[argument] + group * type_size(type))
                              : otherwise;
}

static gpublas_matrix matrix(const struct call *call, int operand, const struct cursor *cursor) {
    bool listed = call->at[ARG_GROUPS];
    void **address = call->at[ARG_A + operand];
    return (gpublas_matrix){.memory = listed && address ? address + cursor->first_matrix : address,
                            .ld = integer_or(call, ARG_LDA + operand, cursor->group, 1),
                            .stride = integer_or(call, ARG_STRIDE_A + operand, 0, 0),
                            .listed = listed};
}

bool call_next_as_given(const struct call *call, struct cursor *cursor, gpublas_op *op) {
    int64_t group = cursor->group;
    if (group >= integer_or(call, ARG_GROUPS, 0, 1))
        return false;
    gpublas_routine routine = call->signature->routine;
    int64_t n = call_integer(call, ARG_N, group);
    *op = (gpublas_op){.routine = routine,
                       .type = call->type,
                       .side = letter(call, ARG_SIDE, group),
                       .uplo = letter(call, ARG_UPLO, group),
                       .transa = letter(call, ARG_TRANSA, group),
                       .transb = letter(call, ARG_TRANSB, group),
                       .diag = letter(call, ARG_DIAG, group),
                       .job = letter(call, ARG_JOB, group),
                       .m = integer_or(call, ARG_M, group, routine == GPUBLAS_DOT ? 1 : n),
                       .n = n,
                       .k = integer_or(call, ARG_K, group, 1),
                       .batch = integer_or(call, ARG_BATCH, group, 1),
                       .alpha = scalar_or(call, ARG_ALPHA, group, 1),
                       .beta = scalar_or(call, ARG_BETA, group, 0),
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
    if (call->layout == CBLAS_ROW_MAJOR)
        transpose_equation(op);
    if (op->routine == GPUBLAS_DOT)
        place_vectors(op);
    return true;
}
