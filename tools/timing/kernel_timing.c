/* The operands lie in one buffer whose every number is a function of its position, so the host keeps no copy.
 */
#include "timing/kernel_timing.h"

#include "base/util.h"
#include "call/op.h"
#include "timing/median.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <unistd.h>

enum { SAMPLES = 48, MOST_REPEATS = 101 };

static uint64_t scramble(uint64_t position) {
    uint64_t state = hash_add(HASH_START, position);
    return random_bits(&state);
}

/* In [-1, 1), with every bit of the type's significand in use. */
static double number_at(gpublas_type type, int64_t position) {
    double number = (double)(int64_t)scramble(position) * 0x1p-63;
    return gpublas_type_is_double(type) ? number : (float)number;
}

static long double complex element_at(gpublas_type type, int64_t position) {
    if (!gpublas_type_is_complex(type))
        return number_at(type, position);
    return number_at(type, 2 * position) + I * number_at(type, 2 * position + 1);
}

static gpublas_status await(const kernel_bench *bench, int queue, gpublas_status submitted) {
    gpublas_status status = submitted;
    if (status == GPUBLAS_OK)
        while ((status = bench->plugin->poll(bench->device, queue, 0)) == GPUBLAS_PENDING)
            if (bench->is_cpu)
                usleep(20);
    if (status != GPUBLAS_OK)
        bench->plugin->finish(bench->device);
    return status;
}

static void generate(void *numbers, gpublas_type type, int64_t first, int64_t count) {
    int parts = gpublas_type_is_complex(type) ? 2 : 1;
    for (int64_t i = 0; i < parts * count; i++)
        if (gpublas_type_is_double(type))
            ((double *)numbers)[i] = number_at(type, parts * first + i);
        else
            ((float *)numbers)[i] = (float)number_at(type, parts * first + i);
}

static gpublas_copy make_copy(const kernel_problem *problem, int64_t first, int64_t count) {
    size_t size = gpublas_type_size(problem->op.type);
    return (gpublas_copy){problem->bench.pinned, problem->op.c.memory, first * size,
                          count * size,          count * size,         1};
}

static gpublas_status fill(const kernel_problem *problem, int64_t first, int64_t end) {
    const kernel_bench *bench = &problem->bench;
    int64_t piece = bench->pinned_size / gpublas_type_size(problem->op.type);
    gpublas_status status = GPUBLAS_OK;
    for (; first < end && status == GPUBLAS_OK; first += piece) {
        int64_t count = end - first < piece ? end - first : piece;
        generate(bench->pinned, problem->op.type, first, count);
        gpublas_copy copy = make_copy(problem, first, count);
        status = await(bench, GPUBLAS_UPLOADS, bench->plugin->upload(bench->device, &copy, 0));
    }
    return status;
}

/* Aligns a batch of matrices as the library's pipeline does, at `end`, which moves past them. */
static gpublas_matrix place(const kernel_shape *shape, char trans, int64_t rows, int64_t columns,
                            int64_t *end) {
    int64_t size = gpublas_type_size(shape->type), height = trans == 'N' ? rows : columns;
    gpublas_matrix matrix = {.offset = *end, .ld = height < 64 ? height : round_up(height, 128 / size)};
    matrix.stride = matrix.ld * (trans == 'N' ? columns : rows);
    *end = round_up(*end + matrix.stride * shape->batch, 256 / size);
    return matrix;
}

gpublas_status kernel_problem_create(const kernel_bench *bench, const kernel_shape *shape,
                                     kernel_problem *problem) {
    gpublas_op op = op_plain(GPUBLAS_GEMM, shape->type, shape->m, shape->n, shape->k);
    op.transa = shape->transa;
    op.transb = shape->transb;
    op.batch = shape->batch;
    int64_t end = 0;
    op.a = place(shape, op.transa, op.m, op.k, &end);
    op.b = place(shape, op.transb, op.k, op.n, &end);
    op.c = place(shape, 'N', op.m, op.n, &end);
    gpublas_status status =
        bench->plugin->allocate(bench->device, end * gpublas_type_size(op.type), &op.c.memory);
    if (status != GPUBLAS_OK)
        return status;
    op.a.memory = op.b.memory = op.c.memory;
    *problem = (kernel_problem){*bench, op};
    status = fill(problem, 0, op.c.offset);
    if (status != GPUBLAS_OK)
        kernel_problem_release(problem);
    return status;
}

void kernel_problem_release(const kernel_problem *problem) {
    problem->bench.plugin->release(problem->bench.device, problem->op.c.memory);
}

typedef struct {
    int64_t product, row, column;
} sample;

/* The first two samples are the first and last elements. */
static sample choose_sample(const gpublas_op *op, int index) {
    uint64_t count = op->m * op->n * op->batch;
    int64_t chosen = index == 0 ? 0 : index == 1 ? count - 1 : scramble(index) % count;
    return (sample){chosen / op->m / op->n, chosen % op->m, chosen / op->m % op->n};
}

static int64_t position_of(const gpublas_matrix *matrix, char trans, sample s) {
    return matrix->offset + s.product * matrix->stride +
           (trans == 'N' ? s.row + s.column * matrix->ld : s.column + s.row * matrix->ld);
}

static long double complex operand_at(gpublas_type type, const gpublas_matrix *matrix, char trans, sample s) {
    long double complex value = element_at(type, position_of(matrix, trans, s));
    return trans == 'C' ? conjl(value) : value;
}

/* Rounding errors of random terms stay far below epsilon times the sum of the terms' sizes. */
static bool agrees(const gpublas_op *op, sample s, long double complex result) {
    long double complex sum = 0;
    long double size = 0;
    for (int64_t l = 0; l < op->k; l++) {
        long double complex term = operand_at(op->type, &op->a, op->transa, (sample){s.product, s.row, l}) *
                                   operand_at(op->type, &op->b, op->transb, (sample){s.product, l, s.column});
        sum += term;
        size += fabsl(creall(term)) + fabsl(cimagl(term));
    }
    return cabsl(result - sum) <= 8 * size * (gpublas_type_is_double(op->type) ? DBL_EPSILON : FLT_EPSILON);
}

/* Overwrites the samples, so that an earlier run's results cannot pass for this one's. */
static gpublas_status spoil_samples(const kernel_problem *problem) {
    gpublas_status status = GPUBLAS_OK;
    for (int i = 0; i < SAMPLES && status == GPUBLAS_OK; i++) {
        int64_t position = position_of(&problem->op.c, 'N', choose_sample(&problem->op, i));
        status = fill(problem, position, position + 1);
    }
    return status;
}

static gpublas_status check_samples(const kernel_problem *problem, bool *is_right) {
    const kernel_bench *bench = &problem->bench;
    gpublas_status status = GPUBLAS_OK;
    *is_right = true;
    for (int i = 0; i < SAMPLES && *is_right; i++) {
        sample s = choose_sample(&problem->op, i);
        gpublas_copy copy = make_copy(problem, position_of(&problem->op.c, 'N', s), 1);
        status = await(bench, GPUBLAS_DOWNLOADS, bench->plugin->download(bench->device, &copy, 0));
        *is_right =
            status == GPUBLAS_OK && agrees(&problem->op, s, element_load(problem->op.type, bench->pinned));
    }
    return status;
}

static gpublas_status multiply(const kernel_problem *problem) {
    const kernel_bench *bench = &problem->bench;
    return await(bench, GPUBLAS_COMPUTE_0,
                 bench->plugin->run(bench->device, &problem->op, GPUBLAS_COMPUTE_0, 0));
}

static gpublas_status time_repeats(const kernel_problem *problem, double budget, double *median) {
    double times[MOST_REPEATS], deadline = now() + budget;
    int count = 0;
    gpublas_status status;
    do {
        double start = now();
        status = multiply(problem);
        times[count++] = now() - start;
    } while (status == GPUBLAS_OK && count < MOST_REPEATS && now() < deadline);
    *median = median_of(times, count);
    return status;
}

static gpublas_status check_and_time(const kernel_problem *problem, double budget, kernel_timing *timing) {
    gpublas_status status = spoil_samples(problem);
    if (status == GPUBLAS_OK)
        status = multiply(problem);
    if (status == GPUBLAS_OK)
        status = check_samples(problem, &timing->is_right);
    return status == GPUBLAS_OK ? time_repeats(problem, budget, &timing->seconds) : status;
}

/* The scratch memory depends on the kernel's parameters, which change between timings. */
gpublas_status kernel_problem_time(const kernel_problem *problem, double budget, kernel_timing *timing) {
    const kernel_bench *bench = &problem->bench;
    kernel_problem equipped = *problem;
    gpublas_scratch *scratch = &equipped.op.scratch;
    gpublas_status status = bench->plugin->gemm_scratch
                                ? bench->plugin->gemm_scratch(bench->device, &problem->op, &scratch->bytes)
                                : GPUBLAS_OK;
    if (status == GPUBLAS_OK && scratch->bytes)
        status = bench->plugin->allocate(bench->device, scratch->bytes, &scratch->memory);
    if (status != GPUBLAS_OK)
        return status;
    status = check_and_time(&equipped, budget, timing);
    if (scratch->bytes)
        bench->plugin->release(bench->device, scratch->memory);
    return status;
}

gpublas_status kernel_time(const kernel_bench *bench, const kernel_shape *shape, double budget,
                           kernel_timing *timing) {
    kernel_problem problem;
    gpublas_status status = kernel_problem_create(bench, shape, &problem);
    if (status != GPUBLAS_OK)
        return status;
    status = kernel_problem_time(&problem, budget, timing);
    kernel_problem_release(&problem);
    return status;
}

double kernel_flops(const kernel_shape *shape) {
    return (gpublas_type_is_complex(shape->type) ? 8.0 : 2.0) * shape->m * shape->n * shape->k * shape->batch;
}
