/* Huge operands and long runs. */
#include "scenario.h"

#include <malloc.h>
#include <sys/mman.h>

/* Pages that are never written take no memory. */
static void *sparse(size_t bytes) {
    void *start =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        skip_because("the system does not overcommit this much address space");
    return start;
}

static void copy_elements(const struct matrix *from, const struct matrix *to) {
    for (int64_t item = 0; item < from->count; item++)
        for (int64_t j = 0; j < from->columns; j++)
            for (int64_t i = 0; i < from->rows; i++)
                memcpy(matrix_at(to, item, i, j), matrix_at(from, item, i, j), size_of_type(from->type));
}

static struct matrix spread_out(const struct matrix *matrix, int64_t ld) {
    struct matrix wide = *matrix;
    wide.ld = ld;
    wide.stride = matrix->stride ? 16 : 0;
    wide.bytes = (matrix->rows + matrix->columns + 1) * ld * size_of_type(matrix->type);
    wide.data = sparse(wide.bytes);
    copy_elements(matrix, &wide);
    return wide;
}

static void run_with_ld(enum level3 routine, char type, enum naming spelling, int64_t ld, const char *by) {
    struct problem problem = problem_random(routine, type, 1);
    problem.m = 4, problem.n = 5, problem.k = 3;
    problem.spelling = spelling;
    problem_fill(&problem);
    struct problem wide = problem;
    struct matrix *matrices[] = {&wide.a, &wide.b, &wide.c};
    for (int i = 0; i < COUNT_OF(matrices); i++)
        *matrices[i] = spread_out(matrices[i], ld);
    gpublas_reset_counters();
    problem_call(&wide);
    assert_done_by(by);
    copy_elements(&wide.c, &problem.c);
    problem_assert_right(&problem);
    for (int i = 0; i < COUNT_OF(matrices); i++)
        munmap(matrices[i]->data, matrices[i]->bytes);
    problem_destroy(&problem);
}

/* After a fault, the host's integers cannot hold the wider leading dimension. */
SCENARIO(offsets_beyond_32_bits, .says = "the test asked for a failure") {
    skip_under_sanitizers("the sanitizers leave too little address space");
    for (struct variant v = {0}; next_variant(&v);) {
        run_with_ld(v.routine, v.type, PLAIN, INT32_MAX - 2, "testdevice");
        run_with_ld(v.routine, v.type, SCIPY_64, ((int64_t)1 << 32) + 3, "testdevice");
        fail_next(0, 1U << RUN, 1, GPUBLAS_FAILED);
        run_with_ld(v.routine, v.type, SUFFIX_64, ((int64_t)1 << 32) + 3, "host");
    }
}

/* A column of ones picks out the sum of each row. */
SCENARIO(an_operand_of_more_than_2_to_the_31_elements, "GPUBLAS_DEVICE_MEMORY=16M") {
    enum { M = 2048, K = (1 << 20) + 3 };
    skip_under_sanitizers("it would take minutes");
    size_t bytes = (size_t)M * K * sizeof(float);
    float *a = sparse(bytes), *b = sparse(K * sizeof *b), c[M];
    madvise(a, bytes, MADV_HUGEPAGE);
    for (int64_t l = 0; l < K; l++)
        b[l] = 1;
    for (int64_t i = 0; i < M; i++) {
        a[i] = 1;
        a[i + (K - 1 - i % 3) * M] = (float)i;
    }
    rig()->is_prompt = true;
    ((void (*)())find_function("sgemm", FORTRAN, PLAIN))("N", "N", &(int){M}, &(int){1}, &(int){K},
                                                         &(float){1}, a, &(int){M}, b, &(int){K}, &(float){0},
                                                         c, &(int){M});
    assert_done_by("testdevice");
    for (int i = 0; i < M; i++)
        assert_true(c[i] == (float)(i + 1));
}

static int64_t peak_memory(void) {
    return 1024 * status_number("/proc/self/status", "VmHWM", 10);
}

/* All that may be new is the staging ring, the device's own memory and OpenBLAS's buffers. */
SCENARIO(operands_many_times_the_cap_leave_host_memory_flat, "GPUBLAS_DEVICE_MEMORY=2M") {
    skip_under_sanitizers("the sanitizers' shadow memory would count");
    struct problem problem = shaped(GEMM, 'd', 2400, 2400, 24);
    assert_went(multiply(8), "testdevice", "forced");
    int64_t before = peak_memory();
    assert_went(solve(&problem), "testdevice", "forced");
    assert_in_range(device(0)->peak_bytes, 1, 2 * MIB);
    assert_in_range(peak_memory() - before, 0, problem.c.bytes / 2);
}

SCENARIO(a_hundred_thousand_calls_leak_nothing) {
    enum { CALLS = 100000, KINDS = 4 };
    static const enum level3 routines[KINDS] = {GEMM, SYRK, TRSM, BATCH_STRIDED};
    struct problem problems[KINDS];
    skip_under_sanitizers("the sanitizers replace the heap that it measures");
    rig()->is_prompt = true;
    for (int i = 0; i < KINDS; i++) {
        problems[i] = shaped(routines[i], 'd', 3, 3, 3);
        solve(&problems[i]);
    }
    int64_t heap = (int64_t)mallinfo2().uordblks, memory = peak_memory();
    int descriptors = entries_in("/proc/self/fd");
    gpublas_reset_counters();
    for (int i = 0; i < CALLS; i++) {
        problem_restore_output(&problems[i % KINDS]);
        problem_call(&problems[i % KINDS]);
    }
    assert_int_equal(calls_done_by("testdevice"), CALLS);
    assert_true((int64_t)mallinfo2().uordblks - heap < CALLS / 2 && peak_memory() - memory < 4 * MIB);
    assert_int_equal(entries_in("/proc/self/fd"), descriptors);
    assert_int_equal(device(0)->live_buffers, 1);
    for (int i = 0; i < KINDS; i++)
        problem_assert_right(&problems[i]);
}
