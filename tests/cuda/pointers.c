/* Operands in device, managed and pinned memory. */
#include "cuda_tests.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum place { PAGEABLE, DEVICE, MANAGED, PINNED };

static char *place_copy(const struct matrix *matrix, enum place place) {
    CUdeviceptr copy = 0;
    if (place == PAGEABLE || matrix->bytes == 0)
        return NULL;
    MUST(place == DEVICE    ? cuMemAlloc(&copy, matrix->bytes)
         : place == MANAGED ? cuMemAllocManaged(&copy, matrix->bytes, CU_MEM_ATTACH_GLOBAL)
                            : cuMemAllocHost((void **)&copy, matrix->bytes));
    MUST(cuMemcpy(copy, (CUdeviceptr)matrix->data, matrix->bytes));
    return (char *)copy;
}

static void free_copy(char *copy, enum place place) {
    if (copy)
        MUST(place == PINNED ? cuMemFreeHost(copy) : cuMemFree((CUdeviceptr)copy));
}

static void assert_resident(void) {
    assert_string_equal(only_counter().reason, "resident");
    assert_done_by("cublas");
}

/* Takes a filled problem, and destroys it. */
static void run_placed(struct problem *problem, const enum place places[3]) {
    const struct matrix *matrices[] = {&problem->a, &problem->b, &problem->c};
    for (int i = 0; i < 3; i++)
        problem->moved[i] = place_copy(matrices[i], places[i]);
    gpublas_reset_counters();
    problem_call(problem);
    if (problem->moved[2])
        MUST(cuMemcpy((CUdeviceptr)problem->c.data, (CUdeviceptr)problem->moved[2], problem->c.bytes));
    problem_assert_right(problem);
    assert_resident();
    for (int i = 0; i < 3; i++)
        free_copy(problem->moved[i], places[i]);
    problem_destroy(problem);
}

static void for_many_problems(int rounds, void (*check)(struct problem problem, int round)) {
    for (enum level3 routine = 0; routine < ROUTINES; routine++)
        for (const char *type = "sdcz"; *type; type++)
            for (int round = 0; round < rounds && routine_has_type(routine, *type); round++)
                check(problem_random(routine, *type, round % 2 ? 8 : 150), round);
}

static void place_at_random(struct problem problem, int round) {
    enum place places[3];
    for (int i = 0; i < 3; i++)
        places[i] = round < 2 ? DEVICE : random_between(PAGEABLE, PINNED);
    if (places[2] != DEVICE && places[0] != MANAGED)
        places[0] = DEVICE;
    problem_fill(&problem);
    run_placed(&problem, places);
}

static void every_routine_in_every_memory(void **state) {
    (void)state;
    random_seed(41);
    for_many_problems(8, place_at_random);
}

/* In place, these would be slow, and would fault where the pinning ends or the alignment is a double's. */
static void pinned_memory_is_staged(void **state) {
    (void)state;
    struct problem problem = {GEMM,     'z',      .transa = 'N', .transb = 'N', .m = 256,
                              .n = 256, .k = 256, .batch = 1,    .alpha = 1};
    problem_fill(&problem);
    char *pinned;
    MUST(cuMemAllocHost((void **)&pinned, problem.a.bytes + sizeof(double)));
    problem.moved[0] = memcpy(pinned + sizeof(double), problem.a.data, problem.a.bytes);
    MUST(cuMemHostRegister(problem.c.data, problem.c.bytes / 2, 0));
    CUstream stream;
    CUgraph graph;
    MUST(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    gpublas_reset_counters();
    problem_call(&problem);
    MUST(cuStreamEndCapture(stream, &graph));
    assert_went(only_counter(), "cublas", "forced");
    problem_assert_right(&problem);
    MUST(cuMemHostUnregister(problem.c.data));
    MUST(cuMemFreeHost(pinned));
    problem_destroy(&problem);
}

static void only_scale(struct problem problem, int round) {
    problem.alpha = 0;
    problem.beta = round % 2 ? 0 : 2;
    problem_fill(&problem);
    run_placed(&problem, (enum place[]){round < 2 ? DEVICE : PAGEABLE, PAGEABLE, DEVICE});
}

static void zero_alpha_reads_no_input(void **state) {
    (void)state;
    random_seed(42);
    for_many_problems(4, only_scale);
}

static void plant_nan(struct problem problem, int round) {
    if (problem.routine == TRSM)
        return;
    problem_fill(&problem);
    const struct matrix *spoiled = problem.routine == TRMM ? &problem.c
                                   : problem.b.rows        ? &problem.b
                                                           : &problem.a;
    matrix_set_writable(spoiled, true);
    matrix_set(spoiled, 0, spoiled->rows / 2, spoiled->columns / 2, round % 2 ? NAN : INFINITY);
    problem_remember_output(&problem);
    run_placed(&problem, (enum place[]){DEVICE, DEVICE, DEVICE});
}

static void non_finite_values_do_not_spread(void **state) {
    (void)state;
    random_seed(43);
    for_many_problems(4, plant_nan);
}

static void long_list_of_device_pointers(void **state) {
    (void)state;
    random_seed(44);
    struct problem problem = {BATCH,  's',    CBLAS_COLUMNS,  .transa = 'N', .transb = 'T', .m = 4,
                              .n = 4, .k = 4, .batch = 40000, .alpha = 1,    .beta = 1};
    problem_fill(&problem);
    run_placed(&problem, (enum place[]){DEVICE, PAGEABLE, DEVICE});
}

static void dots(void **state) {
    (void)state;
    struct matrix counting = matrix_create('d', false, 30, 1, 0, 1);
    for (int i = 0; i < 30; i++)
        matrix_set(&counting, 0, i, 0, i);
    double *on_host = (double *)counting.data, *on_device = (double *)place_copy(&counting, DEVICE);
    double (*ddot)(int, const double *, int, const double *, int) =
        find_function("ddot", CBLAS_COLUMNS, PLAIN);
    gpublas_reset_counters();
    for (int round = 0; round < 50; round++) {
        int incx = round % 5 - 2, incy = round / 5 % 5 - 2;
        double sum = 0;
        for (int i = 0; i < 9; i++)
            sum += (1 + (incx < 0 ? i - 8 : i) * incx) * (2 + (incy < 0 ? i - 8 : i) * incy);
        assert_true(ddot(9, on_device + 1, incx, (round < 25 ? on_device : on_host) + 2, incy) == sum);
        assert_resident();
    }
    assert_true(gpublas_ddot_matrix(2, 3, on_device, 10, on_host + 1, 3) ==
                0 * 1 + 1 * 2 + 10 * 4 + 11 * 5 + 20 * 7 + 21 * 8);
    assert_resident();
    free_copy((char *)on_device, DEVICE);
    matrix_destroy(&counting);
}

static void dawdle(void *unused) {
    (void)unused;
    usleep(100000);
}

static void waits_for_the_default_stream(void **state) {
    (void)state;
    float (*sdot)(int, const float *, int, const float *, int) = find_function("sdot", CBLAS_COLUMNS, PLAIN);
    const CUstream streams[] = {CU_STREAM_LEGACY, CU_STREAM_PER_THREAD};
    CUdeviceptr vector;
    MUST(cuMemAlloc(&vector, 100 * sizeof(float)));
    for (int i = 0; i < COUNT_OF(streams); i++) {
        union {
            float value;
            unsigned bits;
        } element = {(float)(i + 2)};
        MUST(cuLaunchHostFunc(streams[i], dawdle, NULL));
        MUST(cuMemsetD32Async(vector, element.bits, 100, streams[i]));
        assert_true(sdot(100, (float *)vector, 1, (float *)vector, 1) == 100 * element.value * element.value);
    }
    MUST(cuMemFree(vector));
}

static void current_context_is_kept(void **state) {
    (void)state;
    CUcontext primary = start_cuda(), found;
    for (int i = 0; i < 2; i++) {
        MUST(cuCtxSetCurrent(i ? primary : NULL));
        problem_run(problem_random(GEMM, 'd', 300), "cublas");
        MUST(cuCtxGetCurrent(&found));
        assert_ptr_equal(found, i ? primary : NULL);
    }
}

int test_pointers(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_routine_in_every_memory),
                                       cmocka_unit_test(zero_alpha_reads_no_input),
                                       cmocka_unit_test(non_finite_values_do_not_spread),
                                       cmocka_unit_test(long_list_of_device_pointers),
                                       cmocka_unit_test(dots),
                                       cmocka_unit_test(pinned_memory_is_staged),
                                       cmocka_unit_test(waits_for_the_default_stream),
                                       cmocka_unit_test(current_context_is_kept)};
    start_cuda();
    gpublas_set_backend("cublas");
    return cmocka_run_group_tests_name("CUDA pointers", tests, NULL, NULL);
}
