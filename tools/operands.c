#include "operands.h"

#include "base/team.h"
#include "host/blas.h"
#include "host/run.h"
#include "verb.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const int64_t PART_BYTES = 4 * MIB;

/* Every array lies in its pages as malloc's large ones do. With malloc itself, alignment would depend on what
 * else the library under test has allocated, and can change a short call's time by a third. */
enum { HEADER_BYTES = 16 };

static void *allocate(const struct operands *operands, double bytes) {
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)getpagesize();
    size_t length = bytes < memory ? (size_t)bytes + HEADER_BYTES + 1 : 0;
    size_t *block = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        die(EXIT_FAILURE, "%s: an array of %.3g bytes does not fit in memory", operands->workload->text,
            bytes);
    *block = length;
    return (char *)block + HEADER_BYTES;
}

static void release(void *array) {
    size_t *block = array ? (size_t *)((char *)array - HEADER_BYTES) : NULL;
    if (block)
        munmap(block, *block);
}

/* Random values from -scale to scale, or a copy of `from`. */
struct filling {
    char *to;
    const char *from;
    int64_t bytes;
    bool is_double;
    double scale;
    uint64_t seed;
};

static void fill_part(void *context, int64_t part) {
    const struct filling *filling = context;
    int64_t first = part * PART_BYTES, end = least(first + PART_BYTES, filling->bytes);
    if (filling->from) {
        memcpy(filling->to + first, filling->from + first, end - first);
        return;
    }
    uint64_t state = hash_add(hash_add(HASH_START, filling->seed), part);
    for (int64_t at = first; at < end; at += filling->is_double ? 8 : 4) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        element_store(filling->is_double ? GPUBLAS_D : GPUBLAS_S, filling->to + at,
                      filling->scale * ((double)(state >> 11) * 0x1p-52 - 1));
    }
}

static void fill(struct filling filling) {
    team_for(MOST_THREADS, divide_up(filling.bytes, PART_BYTES), fill_part, &filling);
}

static void *copy_of(const struct operands *operands, enum operand operand) {
    void *copy = allocate(operands, (double)operands->bytes[operand]);
    gpublas_op op = operands->op;
    fill((struct filling){
        .to = copy, .from = op_matrix(&op, operand)->memory, .bytes = operands->bytes[operand]});
    return copy;
}

/* Triangles and Cholesky's matrices get a dominant diagonal; LU's stay random, so that rows are exchanged. */
static bool needs_dominance(const gpublas_op *op, enum operand operand) {
    if (operand == OPERAND_C)
        return op->routine == GPUBLAS_POTRF;
    return operand == OPERAND_A && (routine_is_triangular(op->routine) || op->routine == GPUBLAS_POTRS ||
                                    op->routine == GPUBLAS_POSV);
}

static void create_matrix(struct operands *operands, enum operand operand) {
    gpublas_op *op = &operands->op;
    struct view view = op_view(op, operand);
    gpublas_matrix *matrix = op_matrix(op, operand);
    matrix->ld = most(view.rows, 1) + operands->workload->padding;
    double bytes =
        (double)matrix->ld * (double)view.columns * (double)op->batch * (double)type_size(op->type);
    matrix->memory = allocate(operands, bytes);
    matrix->stride = matrix->ld * view.columns;
    operands->bytes[operand] = (int64_t)bytes;
    bool dominant = needs_dominance(op, operand);
    fill((struct filling){matrix->memory, NULL, (int64_t)bytes, gpublas_type_is_double(op->type),
                          dominant ? 1 / (double)view.rows : 1, operand});
    for (int64_t i = 0; dominant && i < view.rows; i++)
        element_store(op->type, (char *)matrix->memory + i * (matrix->ld + 1) * type_size(op->type), 2);
}

static int64_t integer_argument(const struct operands *operands, enum argument argument,
                                const gpublas_op *group) {
    gpublas_op op = operands->op;
    int64_t n = most(op.m, op.n);
    switch (argument) {
    case ARG_M:
        return group->m;
    case ARG_N:
        return op.n;
    case ARG_K:
        return op.k;
    case ARG_BATCH:
        return group->batch;
    case ARG_GROUPS:
        return operands->workload->groups;
    case ARG_LWORK:
    case ARG_LRWORK:
        return op.routine == GPUBLAS_SYEVD ? 2 * n * n + 256 * n : 256 * op.n;
    case ARG_LIWORK:
        return 8 * n;
    default:
        return argument >= ARG_STRIDE_A ? op_matrix(&op, argument - ARG_STRIDE_A)->stride
                                        : op_matrix(&op, argument - ARG_LDA)->ld;
    }
}

/* Letters, integers and scalars are arrays with an element for each group. */
static void *create_value(const struct operands *operands, enum argument argument) {
    const gpublas_op *op = &operands->op;
    gpublas_type type = scalar_type(op->routine, op->type, argument);
    char *values = allocate(operands, (double)operands->workload->groups * sizeof(scalar));
    for (int64_t g = 0; g < operands->workload->groups; g++) {
        gpublas_op group = workload_group(operands->workload, g);
        if (argument_is_letter(argument))
            values[g] =
                (char[]){op->side, op->uplo, op->transa, op->transb, op->diag, op->job}[argument - ARG_SIDE];
        else if (argument_is_scalar(argument))
            element_store(type, values + g * type_size(type), argument == ARG_ALPHA ? op->alpha : op->beta);
        else if (integer_argument(operands, argument, &group) <= INT32_MAX)
            ((int32_t *)values)[g] = (int32_t)integer_argument(operands, argument, &group);
        else if (signature_has(operands->workload->signature, argument))
            die(EXIT_FAILURE, "%s: too large for 32-bit integers", operands->workload->text);
    }
    return values;
}

static void *create_list(const struct operands *operands, const gpublas_matrix *matrix) {
    void **list = allocate(operands, (double)operands->op.batch * sizeof *list);
    for (int64_t item = 0; item < operands->op.batch; item++)
        list[item] = matrix_address(matrix, operands->op.type, item);
    return list;
}

static void create_arguments(struct operands *operands) {
    gpublas_op *op = &operands->op;
    void **at = operands->at;
    for (enum argument argument = ARG_SIDE; argument <= ARG_BETA; argument++)
        at[argument] = create_value(operands, argument);
    for (enum operand operand = 0; operand < OPERANDS; operand++)
        at[ARG_A + operand] = signature_has(operands->workload->signature, ARG_GROUPS)
                                  ? create_list(operands, op_matrix(op, operand))
                                  : op_matrix(op, operand)->memory;
    if (!routine_is_lapack(op->routine))
        return;
    at[ARG_B] = operands->vector = allocate(operands, (double)most(op->m, op->n) * sizeof(scalar));
    for (enum argument argument = ARG_WORK; argument <= ARG_IWORK; argument++)
        at[argument] =
            allocate(operands, (double)integer_argument(operands, ARG_LWORK + argument - ARG_WORK, op) *
                                   sizeof(scalar));
    at[ARG_INFO] = allocate(operands, sizeof(int32_t));
}

static void *find(void *library, const struct signature *signature, gpublas_type type) {
    if (signature != &signatures[SIGNATURE_dot_matrix])
        return dlsym(library, symbol_for(&plain_spelling, false, signature, type).text);
    return dlsym(library, type == GPUBLAS_S ? "gpublas_sdot_matrix" : "gpublas_ddot_matrix");
}

/* Some routines take another's factors, which the same library makes. */
static bool factor_first(struct operands *operands, void *library) {
    const gpublas_op *op = &operands->op;
    gpublas_routine first = op->routine == GPUBLAS_POTRS   ? GPUBLAS_POTRF
                            : op->routine == GPUBLAS_ORGQR ? GPUBLAS_GEQRF
                                                           : GPUBLAS_GETRF;
    bool solves = op->routine == GPUBLAS_GETRS || op->routine == GPUBLAS_POTRS;
    if (!solves && op->routine != GPUBLAS_GETRI && op->routine != GPUBLAS_ORGQR)
        return true;
    void *at[ARGUMENT_KINDS], *function = find(library, signature_of(first, op->type), op->type);
    memcpy(at, operands->at, sizeof at);
    if (solves) {
        at[ARG_N] = at[ARG_M];
        at[ARG_C] = at[ARG_A];
        at[ARG_LDC] = at[ARG_LDA];
    }
    operands->factored = copy_of(operands, solves ? OPERAND_A : OPERAND_C);
    if (function)
        host_call_fortran(function, signature_of(first, op->type), op->type, at);
    return function;
}

bool operands_create(struct operands *operands, const struct workload *workload, void *library) {
    *operands = (struct operands){.workload = workload, .op = workload->op};
    const gpublas_op *op = &operands->op;
    /* Of the CPU libraries that have batches, only MKL's work. */
    operands->loops = signature_has(workload->signature, ARG_BATCH) && !dlsym(library, "gpublas_version") &&
                      !dlsym(library, "MKL_Get_Version");
    operands->function =
        find(library, operands->loops ? &signatures[SIGNATURE_gemm] : workload->signature, op->type);
    if (!operands->function)
        return false;
    for (enum operand operand = 0; operand < OPERANDS; operand++)
        create_matrix(operands, operand);
    create_arguments(operands);
    if (!factor_first(operands, library))
        return false;
    if (op->routine == GPUBLAS_GESV || op->routine == GPUBLAS_POSV)
        operands->initial[OPERAND_A] = copy_of(operands, OPERAND_A);
    if (op->beta != 0 || routine_is_triangular(op->routine) || routine_is_lapack(op->routine))
        operands->initial[OPERAND_C] = copy_of(operands, OPERAND_C);
    return true;
}

void operands_destroy(struct operands *operands) {
    for (enum operand operand = 0; operand < OPERANDS; operand++) {
        if (operands->at[ARG_A + operand] != op_matrix(&operands->op, operand)->memory)
            release(op_matrix(&operands->op, operand)->memory);
        release(operands->initial[operand]);
    }
    for (enum argument argument = 0; argument < ARGUMENT_KINDS; argument++)
        release(operands->at[argument]);
    release(operands->factored);
}

bool operands_change(const struct operands *operands) {
    return operands->initial[OPERAND_C] || operands->workload->fresh;
}

void operands_reset(const struct operands *operands) {
    gpublas_op op = operands->op;
    for (enum operand operand = 0; operand < OPERANDS; operand++)
        if (operands->initial[operand])
            fill((struct filling){.to = op_matrix(&op, operand)->memory,
                                  .from = operands->initial[operand],
                                  .bytes = operands->bytes[operand]});
    int64_t page = getpagesize(), start = round_up((intptr_t)op.c.memory, page);
    int64_t length = ((intptr_t)op.c.memory + operands->bytes[OPERAND_C]) / page * page - start;
    if (operands->workload->fresh && length > 0) {
        madvise((void *)start, length, MADV_DONTNEED);
        madvise((void *)start, length, MADV_HUGEPAGE);
    }
}

static void loop_over_batch(const struct operands *operands) {
    gpublas_op op = operands->op;
    void *at[ARGUMENT_KINDS];
    memcpy(at, operands->at, sizeof at);
    for (int64_t g = 0, item = 0; g < operands->workload->groups; g++) {
        at[ARG_M] = (int32_t *)operands->at[ARG_M] + g;
        for (int64_t end = item + ((int32_t *)at[ARG_BATCH])[g]; item < end; item++)
            ((void (*)())operands->function)(at[ARG_TRANSA], at[ARG_TRANSB], at[ARG_M], at[ARG_N], at[ARG_K],
                                             at[ARG_ALPHA], matrix_address(&op.a, op.type, item), at[ARG_LDA],
                                             matrix_address(&op.b, op.type, item), at[ARG_LDB], at[ARG_BETA],
                                             matrix_address(&op.c, op.type, item), at[ARG_LDC], (size_t)1,
                                             (size_t)1);
    }
}

void operands_call(struct operands *operands) {
    const gpublas_op *op = &operands->op;
    if (operands->loops)
        loop_over_batch(operands);
    else if (operands->workload->signature != &signatures[SIGNATURE_dot_matrix])
        operands->dot =
            host_call_fortran(operands->function, operands->workload->signature, op->type, operands->at);
    else if (op->type == GPUBLAS_S)
        operands->dot =
            ((float (*)())operands->function)(op->m, op->n, op->a.memory, op->a.ld, op->b.memory, op->b.ld);
    else
        operands->dot =
            ((double (*)())operands->function)(op->m, op->n, op->a.memory, op->a.ld, op->b.memory, op->b.ld);
}
