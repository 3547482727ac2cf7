/* Operands in the device's memory, where the host would fault. */
#include "scenario.h"

#include <math.h>

enum { MOVE_A = 1, MOVE_B = 2, MOVE_C = 4, MOVE_ALL = 7 };

static void *place_bytes(int index, const void *data, size_t bytes) {
    load_cuda();
    return ((__typeof__(memory_place) *)plugin_function("memory_place"))(index, data, bytes);
}

static void take_back(void *address, void *data) {
    ((__typeof__(memory_take_back) *)plugin_function("memory_take_back"))(address, data);
}

static void place(struct problem *problem, int moves, int index) {
    const struct matrix *matrices[] = {&problem->a, &problem->b, &problem->c};
    for (int i = 0; i < COUNT_OF(matrices); i++)
        if (moves & 1 << i && matrices[i]->bytes)
            problem->moved[i] = place_bytes(index, matrices[i]->data, matrices[i]->bytes);
}

static gpublas_counter run_placed(struct problem *problem) {
    const struct matrix *matrices[] = {&problem->a, &problem->b, &problem->c};
    gpublas_reset_counters();
    problem_call(problem);
    for (int i = 0; i < COUNT_OF(matrices); i++) {
        matrix_set_writable(matrices[i], true);
        if (problem->moved[i])
            take_back(problem->moved[i], matrices[i]->data);
    }
    problem_assert_right(problem);
    problem_destroy(problem);
    return only_counter();
}

static void run_moved(struct problem problem, int moves) {
    problem_fill(&problem);
    place(&problem, moves == MOVE_B && !problem.b.bytes ? MOVE_A : moves, 0);
    assert_went(run_placed(&problem), "testdevice", "resident");
}

SCENARIO(operands_are_used_where_they_are) {
    for (struct variant v = {0}; next_variant(&v);)
        run_moved(problem_random(v.routine, v.type, 70), MOVE_ALL);
    assert_int_equal(device(0)->bytes_up, 0);
    /* trmm fetches a sum for each column, to learn whether all is finite. */
    assert_in_range(device(0)->bytes_down, 0, 4 * 70 * sizeof(double));
}

SCENARIO(operands_on_the_host_and_the_device_mix) {
    for (struct variant v = {0}; next_variant(&v);)
        for (int moves = 1; moves < MOVE_ALL; moves++)
            run_moved(problem_random(v.routine, v.type, moves == 1 + (int)v.routine % 6 ? 140 : 20), moves);
}

SCENARIO(a_nan_on_the_device_reaches_only_its_outputs) {
    for (int i = 0; i < 8; i++) {
        struct problem problem = problem_random(TRMM, "sdcz"[i % 4], 60);
        problem_fill(&problem);
        matrix_set(&problem.c, 0, problem.m / 2, problem.n / 2, NAN);
        problem_remember_output(&problem);
        place(&problem, i < 4 ? MOVE_ALL : MOVE_A, 0);
        assert_went(run_placed(&problem), "testdevice", "resident");
    }
}

SCENARIO(an_output_on_the_device_is_scaled_there) {
    for (struct variant v = {0}; next_variant(&v);)
        for (int i = 0; i < 4; i++) {
            struct problem problem = problem_random(v.routine, v.type, 30);
            bool has_k = v.routine != SYMM && v.routine != HEMM && v.routine != TRMM && v.routine != TRSM;
            problem.beta = i % 2 ? 0 : 0.5;
            if (i >= 2 && has_k)
                problem.k = 0;
            else
                problem.alpha = 0;
            run_moved(problem, i % 3 ? MOVE_ALL : MOVE_C);
        }
}

SCENARIO(no_rule_sends_device_memory_to_the_host,
         "GPUBLAS_BACKEND=testdevice,dgemm=host GPUBLAS_MIN_SIZE=99") {
    for (int i = 0; i < 6; i++)
        run_moved(problem_random(GEMM, "sd"[i % 2], 3), MOVE_ALL);
}

SCENARIO(a_list_may_mix_host_and_device_matrices) {
    double values[] = {2, 3, 5}, outputs[] = {1, 1, 1};
    void *a[] = {&values[0], place_bytes(0, &values[1], 8), &values[2]},
         *c[] = {place_bytes(0, &outputs[0], 8), &outputs[1], &outputs[2]};
    const int one = 1, three = 3;
    const double two = 2;
    ((void (*)())find_function("dgemm_batch", FORTRAN, PLAIN))("N", "N", &one, &one, &one, &two, a, &one, a,
                                                               &one, &two, c, &one, &one, &three);
    take_back(c[0], &outputs[0]);
    assert_true(outputs[0] == 10 && outputs[1] == 20 && outputs[2] == 52);
    assert_went(only_counter(), "testdevice", "resident");
}

SCENARIO(dot_products_on_device_memory) {
    enum { LENGTH = 3 * 1500 };
    static double x[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        x[i] = i % 7;
    const double *far = place_bytes(0, x, sizeof x);
    double (*ddot)(int, const double *, int, const double *, int) =
        find_function("ddot", CBLAS_COLUMNS, PLAIN);
    for (int i = 0; i < 50; i++) {
        int incx = i % 5 - 2, incy = i / 5 % 5 - 2;
        double wanted = ddot(1500, x, incx, x, incy);
        gpublas_reset_counters();
        assert_true(ddot(1500, far, incx, i < 25 ? far : x, incy) == wanted);
        assert_went(only_counter(), "testdevice", "resident");
    }
    double wanted = gpublas_ddot_matrix(2, 1500, x, 3, x, 2);
    assert_true(gpublas_ddot_matrix(2, 1500, far, 3, far, 2) == wanted);
    assert_true(gpublas_ddot_matrix(2, 1500, far, 3, x, 2) == wanted);
}

SCENARIO(the_device_that_holds_the_operands_does_the_call, "TEST_DEVICE_GFLOPS=1,1,1") {
    struct problem problem = shaped(GEMM, 'd', 200, 200, 200);
    place(&problem, MOVE_ALL, 2);
    assert_int_equal(run_placed(&problem).devices, 4);
}

static void run_a_product_on(int device_of_inputs, int device_of_output) {
    struct problem problem = shaped(GEMM, 'd', 9, 9, 9);
    place(&problem, MOVE_A | MOVE_B, device_of_inputs);
    place(&problem, MOVE_C, device_of_output);
    run_placed(&problem);
}

SCENARIO(a_failure_on_device_memory_aborts, .says = "the test asked for a failure", .aborts = true) {
    fail_next(0, 1U << WAIT, 1, GPUBLAS_FAILED);
    run_a_product_on(0, 0);
}

SCENARIO(operands_on_two_devices_abort, "TEST_DEVICE_GFLOPS=1,1", .says = "different devices",
         .aborts = true) {
    run_a_product_on(0, 1);
}

SCENARIO(operands_on_an_excluded_device_abort, "TEST_DEVICE_GFLOPS=1,1 GPUBLAS_DEVICE=0",
         .says = "GPUBLAS_DEVICE leaves it out", .aborts = true) {
    run_a_product_on(1, 1);
}
