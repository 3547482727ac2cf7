/* lapack BACKEND [EFFORT]: the LAPACK routines on a backend that has them. */
#include "../support/system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *backend;
static int effort = 1;

static void for_each_solver(uint64_t seed, void (*check)(enum solver solver, char type)) {
    random_seed(seed);
    for (enum solver solver = 0; solver < SOLVERS; solver++)
        for (const char *type = "sdcz"; *type; type++)
            check(solver, *type);
}

static void run(struct system system) {
    system_fill(&system, backend);
    system_call(&system);
    assert_went(system_counter(&system), backend, "forced");
    system_assert_right(&system, backend);
    system_destroy(&system);
}

/* Routines that take factors get the host's. */
static void in_every_spelling(enum solver solver, char type) {
    for (int i = 0; i < 8 * effort; i++) {
        struct system system = system_random(solver, type, 1, i < 2 ? 2 : i % 3 ? 40 : 140);
        system.spelling = i % 4;
        run(system);
    }
}

static void random_shapes(void **state) {
    (void)state;
    for_each_solver(1, in_every_spelling);
}

static void in_several_pieces(enum solver solver, char type) {
    if (effort > 1)
        run(system_random(solver, type, 700, 1500));
    else if (type == "sdcz"[solver % 4])
        run(system_random(solver, type, 280, 330));
}

static void large_shapes(void **state) {
    (void)state;
    for_each_solver(2, in_several_pieces);
}

static void after_a_query(enum solver solver, char type) {
    struct system system = system_random(solver, type, 2, 90);
    system.asks_for_workspace = true;
    run(system);
}

static void workspace_queries(void **state) {
    (void)state;
    for_each_solver(3, after_a_query);
}

static void solve_on_host(enum solver solver, char type) {
    if (solver != GETRS && solver != GETRI && solver != POTRS)
        return;
    struct system system = system_random(solver == POTRS ? POSV : GESV, type, 2, 140);
    system_fill(&system, backend);
    system_call(&system);
    assert_went(system_counter(&system), backend, "forced");
    memcpy(system.b.data, system.old_b.data, system.b.bytes);
    system.solver = solver;
    system_call_on_host(&system, backend);
    system_assert_right(&system, backend);
    system_destroy(&system);
}

static void the_host_accepts_the_factors(void **state) {
    (void)state;
    for_each_solver(4, solve_on_host);
}

/* What the host's LAPACK passes to BLAS stays on the host too, so that the bits can be compared. */
static void assert_redone_by_host(struct system *system, const char *why) {
    char rules[64];
    snprintf(rules, sizeof rules, "host,%s=%s", system_name(system), backend);
    struct system host = system_copy(system);
    system_call_on_host(&host, rules);
    gpublas_reset_counters();
    system_call(system);
    assert_went(system_counter(system), "host", why);
    assert_int_equal(system->info, host.info);
    assert_memory_equal(system->a.data, host.a.data, host.a.bytes);
    assert_memory_equal(system->b.data, host.b.data, host.b.bytes);
    assert_memory_equal(system->vector.data, host.vector.data, host.vector.bytes);
    assert_memory_equal(system->pivots, host.pivots, host.vector.rows * sizeof *host.pivots);
    system_destroy(&host);
    system_destroy(system);
}

static void with_a_zero_column(enum solver solver, char type) {
    if (solver == GETRS || solver == POTRS || solver >= GEQRF)
        return;
    struct system system = system_random(solver, type, 2, 140);
    system.m = system.n;
    system_fill(&system, backend);
    int64_t column = random_between(0, system.n - 1);
    for (int64_t i = 0; i < system.n; i++)
        if (is_in_triangle(system_triangle(&system), i, column))
            matrix_set(&system.a, 0, i, column, i == column && system_triangle(&system) ? -1 : 0);
    assert_redone_by_host(&system, "singular");
    assert_int_equal(system.info, column + 1);
}

static void singular_and_indefinite_matrices(void **state) {
    (void)state;
    for_each_solver(5, with_a_zero_column);
}

static void with_a_non_finite_value(enum solver solver, char type) {
    struct system system = system_random(solver, type, 2, 24);
    system_fill(&system, backend);
    const struct matrix *spoiled = solver == GETRS || solver == POTRS ? &system.b : &system.a;
    int64_t row = system_triangle(&system) == 'U' ? 0 : spoiled->rows - 1;
    matrix_set(spoiled, 0, row, 0, random_between(0, 1) ? NAN : INFINITY);
    assert_redone_by_host(&system, "not_finite");
}

static void non_finite_input(void **state) {
    (void)state;
    for_each_solver(6, with_a_non_finite_value);
}

static void beyond_a_megabyte(enum solver solver, char type) {
    if (type != 'z')
        return;
    struct system system = system_random(solver, type, 260, 280);
    system_fill(&system, backend);
    assert_redone_by_host(&system, "memory");
}

static void matrices_that_do_not_fit(void **state) {
    (void)state;
    for_each_solver(7, beyond_a_megabyte);
}

static bool can_run(void) {
    struct system probe = system_random(GETRF, 'd', 8, 8);
    system_fill(&probe, backend);
    system_call(&probe);
    gpublas_counter counter = system_counter(&probe);
    system_destroy(&probe);
    bool able = strcmp(counter.reason, "unavailable") != 0 && strcmp(counter.reason, "unsupported") != 0;
    if (able)
        printf("backend %s, device %s\n", counter.backend, counter.device);
    else
        printf("SKIP: LAPACK is %s on %s here\n", counter.reason, backend);
    return able;
}

int main(int argc, char **argv) {
    if (argc < 2 || gpublas_set_backend(backend = argv[1]) != 0) {
        fputs("usage: lapack BACKEND [EFFORT]\n"
              "With GPUBLAS_DEVICE_MEMORY=1M, tests the matrices that do not fit instead.\n",
              stderr);
        return EXIT_FAILURE;
    }
    if (argc > 2)
        effort = (int)strtol(argv[2], NULL, 10);
    if (!can_run())
        return EXIT_SKIPPED;
    const struct CMUnitTest cramped[] = {cmocka_unit_test(matrices_that_do_not_fit)};
    const struct CMUnitTest roomy[] = {cmocka_unit_test(random_shapes),
                                       cmocka_unit_test(large_shapes),
                                       cmocka_unit_test(workspace_queries),
                                       cmocka_unit_test(the_host_accepts_the_factors),
                                       cmocka_unit_test(singular_and_indefinite_matrices),
                                       cmocka_unit_test(non_finite_input)};
    const char *cap = getenv("GPUBLAS_DEVICE_MEMORY");
    int failures = cap && strcmp(cap, "1M") == 0 ? cmocka_run_group_tests(cramped, NULL, NULL)
                                                 : cmocka_run_group_tests(roomy, NULL, NULL);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
