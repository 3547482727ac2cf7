/* NaN, Inf, subnormals, ill-conditioned triangles and the caller's floating-point mode. */
#include "conformance.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

static void plant(const struct matrix *matrix, precise value) {
    matrix_set_writable(matrix, true);
    matrix_set(matrix, 0, random_between(0, matrix->rows - 1), random_between(0, matrix->columns - 1), value);
}

/* The check demands a non-finite result exactly where the reference has one. */
static void non_finite_in(enum level3 routine, char type) {
    /* OpenBLAS's own trmm spreads a NaN. */
    if (routine == TRMM && strcmp(backend, "openblas") == 0)
        return;
    for (int i = 0; i < 4 * effort; i++) {
        struct problem problem = problem_random(routine, type, 90);
        problem_fill(&problem);
        plant(routine == TRMM  ? &problem.c
              : problem.b.rows ? &problem.b
                               : &problem.a,
              i % 2 ? NAN : INFINITY);
        problem_remember_output(&problem);
        gpublas_reset_counters();
        problem_call(&problem);
        problem_assert_right(&problem);
        if (routine == TRMM)
            assert_string_equal(only_counter().reason, "not_finite");
        else
            assert_done_by(backend);
        problem_destroy(&problem);
    }
}

static void non_finite_values_reach_only_their_outputs(void **state) {
    (void)state;
    random_seed(11);
    for_each_routine(GEMM, TRMM, non_finite_in);
    for_each_routine(GEMMT, BATCH_STRIDED, non_finite_in);
    gpublas_reset_counters();
}

/* In op(A) X = B with a lower op(A), an element of B or of the diagonal reaches the rows from its own on. */
static void spoiled_solve(char type, bool zero_on_diagonal) {
    struct problem problem = problem_random(TRSM, type, 200);
    problem.diag = 'N';
    problem_fill(&problem);
    bool left = problem.side == 'L', forward = ((problem.uplo == 'L') == (problem.transa == 'N')) == left;
    int64_t at = random_between(0, problem.k - 1),
            line = random_between(0, (left ? problem.n : problem.m) - 1);
    matrix_set_writable(&problem.a, true);
    if (zero_on_diagonal)
        matrix_set(&problem.a, 0, at, at, 0);
    else
        matrix_set(&problem.c, 0, left ? at : line, left ? line : at, NAN);
    problem_call(&problem);
    assert_done_by(backend);
    for (int64_t j = 0; j < problem.n; j++)
        for (int64_t i = 0; i < problem.m; i++) {
            int64_t along = left ? i : j;
            bool reached =
                (zero_on_diagonal || (left ? j : i) == line) && (forward ? along >= at : along <= at);
            if (isfinite(magnitude(matrix_get(&problem.c, 0, i, j))) == reached)
                fail_msg("%ctrsm side=%c m=%d n=%d zero=%d at=%d line=%d: wrong at (%d, %d)", type,
                         problem.side, (int)problem.m, (int)problem.n, zero_on_diagonal, (int)at, (int)line,
                         (int)i, (int)j);
        }
    problem_destroy(&problem);
}

static void non_finite_solves(void **state) {
    (void)state;
    random_seed(12);
    if (strcmp(backend, "openblas") == 0) {
        print_message("SKIP: OpenBLAS's own trsm spreads an Inf within its blocks\n");
        skip();
    }
    for (int i = 0; i < 24 * effort; i++)
        spoiled_solve("sdcz"[i % 4], i / 4 % 2);
}

/* Random triangles have condition numbers that grow exponentially. The right-hand side is made from a modest
 * solution, which is where multiplying by an inverse leaves a large residual. */
static void ill_conditioned_solves(void **state) {
    (void)state;
    random_seed(13);
    for (int i = 0; i < 16 * effort; i++) {
        struct problem problem = problem_random(TRMM, "sdcz"[i % 4], 1);
        problem.m = problem.n = random_between(40, i % 2 ? 200 : 70);
        problem.diag = 'N';
        problem_fill(&problem);
        matrix_set_writable(&problem.a, true);
        matrix_randomise(&problem.a, problem.uplo, 1);
        problem_call(&problem);
        gpublas_reset_counters();
        problem_remember_output(&problem);
        problem.routine = TRSM;
        problem_call(&problem);
        assert_done_by(backend);
        problem_assert_right(&problem);
        problem_destroy(&problem);
    }
}

static void fill_with(const struct matrix *matrix, precise value) {
    matrix_set_writable(matrix, true);
    for (int64_t j = 0; j < matrix->columns; j++)
        for (int64_t i = 0; i < matrix->rows; i++)
            matrix_set(matrix, 0, i, j, value);
}

/* Every product and sum is an exact subnormal. */
static void subnormals_survive(void **state) {
    (void)state;
    random_seed(14);
    for (int i = 0; i < 8; i++) {
        struct problem problem = problem_random(GEMM, "sdcz"[i % 4], i < 4 ? 30 : 300);
        long double tiny = i % 2 ? DBL_TRUE_MIN : FLT_TRUE_MIN;
        problem.alpha = problem.beta = 1;
        problem_fill(&problem);
        fill_with(&problem.a, 3 * tiny);
        fill_with(&problem.b, 2);
        fill_with(&problem.c, tiny);
        problem_call(&problem);
        assert_done_by(backend);
        assert_true(matrix_get(&problem.c, 0, problem.m - 1, 0) == (6 * problem.k + 1) * tiny);
        problem_destroy(&problem);
    }
}

/* The product alone would overflow. */
static void trmm_applies_alpha_first(void **state) {
    (void)state;
    struct problem problem = {TRMM,   's',        .side = 'L',       'L', 'N', 'N', 'N', .m = 70,
                              .n = 9, .batch = 1, .alpha = 0x1p-100L};
    problem_fill(&problem);
    matrix_set_writable(&problem.a, true);
    matrix_randomise(&problem.a, 'L', 0x1p70);
    matrix_randomise(&problem.c, 0, 0x1p70);
    problem_remember_output(&problem);
    gpublas_reset_counters();
    problem_call(&problem);
    assert_done_by(backend);
    problem_assert_right(&problem);
    problem_destroy(&problem);
}

static void rounding_mode_is_kept(void **state) {
    (void)state;
    random_seed(15);
    struct problem problem = problem_random(GEMM, 'd', 300);
    problem_fill(&problem);
    gpublas_reset_counters();
    fesetround(FE_UPWARD);
    problem_call(&problem);
    volatile double one = 1, little = 0x1p-80, sum = one + little;
    fesetround(FE_TONEAREST);
    assert_true(sum > 1);
    assert_went(only_counter(), "host", "rounding");
    problem_assert_right(&problem);
    problem_destroy(&problem);
}

int test_special_values(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(non_finite_values_reach_only_their_outputs),
                                       cmocka_unit_test(non_finite_solves),
                                       cmocka_unit_test(ill_conditioned_solves),
                                       cmocka_unit_test(subnormals_survive),
                                       cmocka_unit_test(trmm_applies_alpha_first),
                                       cmocka_unit_test(rounding_mode_is_kept)};
    gpublas_reset_counters();
    return cmocka_run_group_tests_name("special values", tests, NULL, NULL);
}
