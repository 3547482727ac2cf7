/* Level 3 on ordinary values. */
#include "conformance.h"

#include <string.h>

static void random_shapes_of(enum level3 routine, char type) {
    for (int i = 0; i < 12 * effort; i++)
        problem_run(problem_random(routine, type, i % 3 ? 40 : 200), backend);
}

static void random_shapes(void **state) {
    (void)state;
    random_seed(1);
    for_each_routine(GEMM, GEMMTR, random_shapes_of);
}

/* Large enough for several panels, pieces and threads, and for many blocks under a small memory cap. */
static void large_shapes_of(enum level3 routine, char type) {
    for (int i = 0; i < (effort + 1) / 2; i++) {
        struct problem problem = problem_random(routine, type, 1);
        int64_t largest = (effort > 1 ? 5600 : 2000) / (is_complex_type(type) ? 4 : 2);
        problem.m = random_between(largest / 2, largest);
        problem.n = random_between(largest / 2, largest);
        problem.k = random_between(largest / 8, largest / 2);
        problem_run(problem, backend);
    }
}

static void large_shapes(void **state) {
    (void)state;
    random_seed(2);
    for_each_routine(GEMM, GEMMT, large_shapes_of);
}

static void thin_shapes(void **state) {
    static const struct {
        enum level3 routine;
        int64_t m, n, k;
    } shapes[] = {{GEMM, 600001, 2, 3},  {GEMM, 1, 600001, 2}, {GEMM, 3, 2, 900001},  {GEMM, 70, 90, 40001},
                  {GEMM, 1500, 1300, 1}, {SYRK, 1, 66, 50001}, {SYR2K, 1, 5, 700001}, {SYMM, 3, 3, 1},
                  {TRSM, 5, 300001, 1},  {TRMM, 5, 300001, 1}};
    (void)state;
    random_seed(3);
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        struct problem problem = problem_random(shapes[i].routine, random_letter("sd"), 1);
        problem.side = 'L';
        problem.padding = i % 2;
        problem.m = shapes[i].m;
        problem.n = shapes[i].n;
        problem.k = shapes[i].k;
        problem_run(problem, backend);
    }
}

/* Of several bands, which the triangles of `large_shapes` reach only with more effort. */
static void large_triangles(void **state) {
    (void)state;
    random_seed(7);
    for (int i = 0; i < 8; i++) {
        struct problem problem = problem_random(TRMM, "sdcz"[i % 4], 1);
        problem.side = "LR"[i / 4];
        problem.uplo = "UL"[i % 2];
        int64_t order = random_between(1024, 1600) * (is_complex_type(problem.type) ? 1 : 2);
        problem.m = problem.side == 'L' ? order : 20;
        problem.n = problem.side == 'L' ? 20 : order;
        problem_run(problem, backend);
    }
}

static void inputs_may_alias(void **state) {
    (void)state;
    random_seed(4);
    for (int i = 0; i < 9; i++) {
        struct problem problem = problem_random(GEMM, i % 2 ? 'd' : 'c', 1);
        problem.transa = "NTC"[i % 3];
        problem.transb = "NTC"[i / 3];
        problem.m = problem.n = problem.k = i % 2 ? 700 : 90;
        problem_fill(&problem);
        struct matrix b = problem.b;
        problem.b = problem.a;
        problem_call(&problem);
        problem_assert_right(&problem);
        assert_done_by(backend);
        problem.b = b;
        problem_destroy(&problem);
    }
}

/* The core settles these, whichever backend is named. `problem_fill` leaves NaN in all that must not be read.
 */
static void nothing_to_multiply_in(enum level3 routine, char type) {
    for (int i = 0; i < 10; i++) {
        struct problem problem = problem_random(routine, type, 20);
        bool has_k = routine != SYMM && routine != HEMM && routine != TRMM && routine != TRSM;
        if (i == 0)
            problem.n = 0;
        else if (i == 1)
            problem.m = problem.n = problem.k = 0;
        else if (i % 2 && has_k)
            problem.k = 0;
        else
            problem.alpha = 0;
        problem_run(problem, "host");
    }
}

static void nothing_to_multiply(void **state) {
    (void)state;
    random_seed(5);
    for_each_routine(GEMM, BATCH_STRIDED, nothing_to_multiply_in);
}

static void same_bits_from(enum level3 routine, char type) {
    struct problem problem = problem_random(routine, type, 300);
    problem_fill(&problem);
    problem_call(&problem);
    assert_done_by(backend);
    struct matrix first = matrix_copy(&problem.c);
    problem_restore_output(&problem);
    problem_call(&problem);
    assert_done_by(backend);
    assert_memory_equal(first.data, problem.c.data, first.bytes);
    matrix_destroy(&first);
    problem_destroy(&problem);
}

static void same_call_same_bits(void **state) {
    (void)state;
    random_seed(6);
    for_each_routine(GEMM, BATCH_STRIDED, same_bits_from);
}

static void known_product(void **state) {
    (void)state;
    const float a[] = {2, 3, 1, 4}, b[] = {1, 2, 3, 4}, wanted[] = {11, 16, 13, 18};
    float c[4];
    void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int, float, float *,
                  int) = find_function("sgemm", CBLAS_ROWS, PLAIN);
    sgemm(101, 111, 111, 2, 2, 2, 1, a, 2, b, 2, 0, c, 2);
    assert_memory_equal(c, wanted, sizeof c);
    assert_done_by(backend);
}

int test_level3(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_shapes),       cmocka_unit_test(large_shapes),
        cmocka_unit_test(thin_shapes),         cmocka_unit_test(large_triangles),
        cmocka_unit_test(inputs_may_alias),    cmocka_unit_test(nothing_to_multiply),
        cmocka_unit_test(same_call_same_bits), cmocka_unit_test(known_product)};
    return cmocka_run_group_tests_name("level 3", tests, NULL, NULL);
}
