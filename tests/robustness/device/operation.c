/* The limits that gpublas/plugin.h puts on an operation, and the memory that it touches. */
#include "device.h"

#include <stdlib.h>
#include <string.h>

struct shape {
    int64_t rows, columns;
};

static struct shape stored(char trans, int64_t height, int64_t width) {
    return trans == 'N' ? (struct shape){height, width} : (struct shape){width, height};
}

static struct shape shape_of_a(const gpublas_op *op) {
    int64_t order = op->side == 'L' ? op->m : op->n;
    switch (op->routine) {
    case GPUBLAS_TRSM:
    case GPUBLAS_TRMM:
    case GPUBLAS_SYMM:
    case GPUBLAS_HEMM:
        return (struct shape){order, order};

    case GPUBLAS_DOT:
        return (struct shape){op->m, op->n};
    default:
        return stored(op->transa, op->m, op->k);
    }
}

static struct shape shape_of_b(const gpublas_op *op) {
    switch (op->routine) {
    case GPUBLAS_GEMM:
        return stored(op->transb, op->k, op->n);
    case GPUBLAS_SYR2K:
    case GPUBLAS_HER2K:
        return stored(op->transa, op->n, op->k);
    case GPUBLAS_SYMM:
    case GPUBLAS_HEMM:
    case GPUBLAS_DOT:
        return (struct shape){op->m, op->n};
    default:
        return (struct shape){0, 0};
    }
}

static void add_matrix(gpublas_device *device, struct submission *submission, int which,
                       const gpublas_matrix *matrix, struct shape shape, bool writes) {
    const gpublas_op *op = &submission->op;
    if (shape.rows == 0 || shape.columns == 0)
        return;
    int64_t size = (int64_t)gpublas_type_size(op->type), offset = matrix->offset * size;
    REQUIRE(op->routine == GPUBLAS_DOT || matrix->ld >= shape.rows, "a leading dimension covers the rows");
    REQUIRE(matrix->ld <= INT32_MAX, "leading dimensions are below 2^31");
    struct access access = {NULL, shape.rows * size, matrix->ld * size, shape.columns, writes};
    if (matrix->listed) {
        submission->items[which] = calloc(op->batch, sizeof(char *));
        for (int64_t item = 0; item < op->batch; item++)
            submission->items[which][item] =
                memory_resolve(device->index, ((void **)matrix->memory)[item], offset, &access);
        return;
    }
    if (matrix->stride == matrix->ld * shape.columns)
        access.columns *= op->batch;
    else if (op->batch > 1)
        access.width += (op->batch - 1) * matrix->stride * size;
    access.start = memory_resolve(device->index, matrix->memory, offset, &access);
    submission->accesses[which] = access;
}

static bool is_located(const gpublas_op *op) {
    const gpublas_matrix *matrices[] = {&op->a, &op->b, &op->c};
    bool located = false;
    for (int i = A; i <= C; i++)
        located |= matrices[i]->listed || memory_is_of_program(matrices[i]->memory);
    return located;
}

static bool is_one_of(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

static void check_limits(const gpublas_op *op) {
    const char *transposes = gpublas_type_is_complex(op->type) ? "NTC" : "NT";
    REQUIRE(op->routine != GPUBLAS_GEMMT, "the core splits gemmt");
    REQUIRE(is_one_of(op->side, "LR") && is_one_of(op->uplo, "UL") && is_one_of(op->diag, "NU") &&
                is_one_of(op->transa, transposes) && is_one_of(op->transb, transposes),
            "letters are upper case, and real types never carry C");
    /* Located memory is scaled by a product with k = 0. */
    REQUIRE(op->m > 0 && op->n > 0 && op->batch > 0 && op->k >= !is_located(op), "sizes are positive");
    REQUIRE((op->m | op->n | op->k | op->batch) <= INT32_MAX, "sizes are below 2^31");
    REQUIRE(op->batch == 1 || op->routine == GPUBLAS_GEMM, "only gemm has batches");
    if (op->routine == GPUBLAS_TRSM || op->routine == GPUBLAS_TRMM)
        REQUIRE(shape_of_a(op).rows <= LARGEST_TRIANGLE, "a triangle is within the device's limit");
    REQUIRE(op->routine == GPUBLAS_GEMM || op->routine == GPUBLAS_TRSM || op->routine == GPUBLAS_DOT ||
                is_located(op) || !getenv("TEST_DEVICE_NO_STEPS"),
            "a device without steps needs only gemm, trsm and dot");
    if (op->routine == GPUBLAS_DOT && !is_located(op))
        REQUIRE(op->a.ld == op->m && op->b.ld == op->m, "a dot product's operands have no padding");
}

struct submission operation_describe(gpublas_device *device, const gpublas_op *op) {
    struct submission submission = {.action = RUN, .op = *op};
    gpublas_routine routine = op->routine;
    check_limits(op);
    add_matrix(device, &submission, A, &op->a, shape_of_a(op), false);
    add_matrix(device, &submission, B, &op->b, shape_of_b(op), false);
    add_matrix(device, &submission, C, &op->c,
               routine == GPUBLAS_DOT ? (struct shape){1, 1} : (struct shape){op->m, op->n}, true);
    return submission;
}
