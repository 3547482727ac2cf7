/* lapack BACKEND [EFFORT [ROUTINE...]]: every LAPACK routine of routines.def, on a backend that has them. */
#include "../support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *backend;
static int effort = 1;
static char **wanted_names;

static bool is_wanted(const struct routine *routine) {
    char **name = wanted_names;
    while (name && *name && strcmp(*name, routine->name) != 0)
        name++;
    return !name || *name;
}

static void for_each_kind(uint64_t seed, void (*check)(const struct routine *routine, char type)) {
    const struct routine *routine = NULL;
    random_seed(seed);
    for (char type = 0; system_next_kind(&routine, &type);)
        if (is_wanted(routine))
            check(routine, type);
}

static gpublas_counter call(const struct system *system) {
    system_call(system);
    return system_counter(system);
}

static void run(struct system system) {
    system_prepare(&system, backend);
    gpublas_counter counter = call(&system);
    system_assert_right(&system);
    assert_went(counter, backend, strcmp(counter.reason, "remedied") == 0 ? "remedied" : "forced");
    system_destroy(&system);
}

/* Routines that take factors get the host's. */
static void in_every_spelling(const struct routine *routine, char type) {
    for (int i = 0; i < 2 * NAMINGS * effort; i++) {
        struct system system = system_random(routine, type, 1, i < 2 ? 2 : i % 4 ? 30 : 110);
        system.spelling = i % NAMINGS;

        run(system);
    }
}

static void random_shapes(void **state) {
    (void)state;
    for_each_kind(1, in_every_spelling);
}

static void in_several_pieces(const struct routine *routine, char type) {
    if (effort > 1)
        run(system_random(routine, type, 500, 900));
    else if (type == 's' || type == 'z')
        run(system_random(routine, type, type == 's' ? 270 : 135, type == 's' ? 290 : 150));
}

static void large_shapes(void **state) {
    (void)state;
    for_each_kind(2, in_several_pieces);
}

static void after_a_query(const struct routine *routine, char type) {
    struct system system = system_random(routine, type, 2, 90);
    if (!system_takes(&system, ARG_lwork))
        return;
    system.asks_for_workspace = true;
    system_prepare(&system, backend);
    assert_string_equal(call(&system).backend, backend);
    assert_in_range(creall(matrix_get(&system.array[ARG_work], 0, 0, 0)), system.value[ARG_lwork] - 1,
                    INT32_MAX);
    system_assert_right(&system);
    system_destroy(&system);
}

static void the_optimal_length_is_left_in_the_workspace(void **state) {
    (void)state;
    for_each_kind(3, after_a_query);
}

static void assert_redone_by_host(struct system *system, const char *why) {
    system_remember(system);
    assert_went(call(system), "host", why);
    struct system host = system_on_host(system);
    for (enum argument argument = 0; argument < ARGUMENTS; argument++)
        if (system->old[argument].data)
            assert_memory_equal(system->array[argument].data, host.array[argument].data,
                                host.array[argument].bytes);
    system_destroy(&host);
    system_destroy(system);
}

/* Matrices that a routine is not meant for, such as singular ones, may go to the host; the rest may not. */
static void in_each_flavour(const struct routine *routine, char type) {
    for (enum flavour flavour = LOW_RANK; flavour < FLAVOURS; flavour++) {
        struct system system =
            effort > 1 ? system_random(routine, type, 300, 600) : system_random(routine, type, 20, 70);
        system.flavour = flavour;
        system_prepare(&system, backend);
        gpublas_counter counter = call(&system);
        struct system host = system_on_host(&system);
        assert_true(strcmp(counter.backend, backend) == 0 ||
                    system_integer(&system, ARG_info, 0) == system_integer(&host, ARG_info, 0));
        if (!system_fault(&host) &&
            (system_integer(&system, ARG_info, 0) == 0 || strcmp(counter.backend, backend) == 0))
            system_assert_right(&system);
        if (strcmp(counter.reason, "inaccurate") == 0 || strcmp(counter.reason, "remedied") == 0)
            printf("%s, flavour %d: %s\n", counter.routine, flavour, counter.reason);
        if (flavour != ZERO &&
            (system_takes(&system, ARG_w) || system_takes(&system, ARG_s) || system_takes(&system, ARG_tau)))
            assert_true(strcmp(counter.backend, backend) == 0 || strcmp(counter.reason, "inaccurate") == 0 ||
                        strcmp(counter.reason, "badly_scaled") == 0 ||
                        strcmp(counter.reason, "unsupported") == 0);
        system_destroy(&host);
        system_destroy(&system);
    }
}

static void hard_matrices(void **state) {
    (void)state;
    for_each_kind(4, in_each_flavour);
}

static void at_each_scale(const struct routine *routine, char type) {
    static const double exponents[2][4] = {{-18, 18, -33, 33}, {-140, 140, -300, 300}};
    for (int i = 0; i < 4; i++) {
        struct system system = system_random(routine, type, 20, 40);
        system.scale = pow(10, exponents[real_type_of(type) == 'd'][i]);
        system.value[ARG_diag] = system.value[ARG_diag] ? 'N' : 0;
        system_prepare(&system, backend);
        gpublas_counter counter = call(&system);
        system_assert_right(&system);
        if (strcmp(counter.backend, backend) != 0)
            assert_went(counter, "host", i < 2 ? "(none)" : "badly_scaled");
        system_destroy(&system);
    }
}

static void tiny_and_huge_matrices(void **state) {
    (void)state;
    for_each_kind(8, at_each_scale);
}

static bool is_among(const struct routine *routine, const char *names) {
    char name[32];
    snprintf(name, sizeof name, " %s ", routine->name);
    return strstr(names, name);
}

static void with_a_zero_column(const struct routine *routine, char type) {
    if (!is_among(routine, " getrf gesv getri potrf posv potri trtri trtrs "))
        return;
    struct system system = system_random(routine, type, 2, 140);
    system.value[ARG_m] = system.value[ARG_n];
    system.value[ARG_diag] = system.value[ARG_diag] ? 'N' : 0;
    system_prepare(&system, backend);
    int64_t column = random_between(0, system.value[ARG_n] - 1);
    for (int64_t i = 0; i < system.value[ARG_n]; i++)
        if (is_in_triangle(system_triangle(&system), i, column))
            matrix_set(&system.array[ARG_a], 0, i, column, 0);
    assert_redone_by_host(&system, "singular");
}

static void singular_and_indefinite_matrices(void **state) {
    (void)state;
    for_each_kind(5, with_a_zero_column);
}

static void with_a_non_finite_value(const struct routine *routine, char type) {
    /* LAPACK's own SVD may never return from an Inf, or from a NaN in a larger matrix. */
    struct system system = system_random(routine, type, 2, routine_takes(routine, ARG_s) ? 2 : 24);
    system_prepare(&system, backend);
    const struct matrix *spoiled =
        &system.array[system_takes(&system, ARG_nrhs) && random_between(0, 1) ? ARG_b : ARG_a];
    bool is_upper = spoiled == &system.array[ARG_a] && system_triangle(&system) == 'U';

    matrix_set(spoiled, 0, is_upper ? 0 : 1, is_upper ? 1 : 0,
               system_takes(&system, ARG_s) || random_between(0, 1) ? NAN : INFINITY);
    assert_redone_by_host(&system, "not_finite");
}

static void non_finite_input(void **state) {
    (void)state;
    for_each_kind(6, with_a_non_finite_value);
}

static bool only_solves(const struct routine *routine) {
    return is_among(routine, " getrs potrs trtrs ");
}

static void beyond_a_megabyte(const struct routine *routine, char type) {
    if (type != 'z')
        return;
    struct system system = system_random(routine, type, 260, 265);
    system.value[ARG_k] = system.value[ARG_n];
    system_prepare(&system, backend);
    if (!only_solves(routine)) {
        assert_redone_by_host(&system, "memory");
        return;
    }
    assert_went(call(&system), backend, "forced");
    system_assert_right(&system);
    system_destroy(&system);
}

static void matrices_that_do_not_fit(void **state) {
    (void)state;
    for_each_kind(7, beyond_a_megabyte);
}

/* Left as it was given, with each output zero or Inf. */
static void without_a_result(const struct routine *routine, char type) {
    for (int i = 0; i < 2; i++) {
        struct system system = system_random(routine, type, 30, 40);
        system_prepare(&system, "host");
        memset(system.array[ARG_info].data, 0, system.array[ARG_info].bytes);
        for (enum argument argument = 0; i && argument < ARG_work; argument++)
            if (system.array[argument].data && argument != ARG_ipiv && argument != ARG_found)
                matrix_randomise(&system.array[argument], argument == ARG_a ? system_triangle(&system) : 0,
                                 INFINITY);
        if (!system_fault(&system))
            fail_msg("%s passes without a result", system_name(&system));
        system_destroy(&system);
    }
}

static void the_checks_can_fail(void **state) {
    (void)state;
    for_each_kind(9, without_a_result);
}

static bool can_run(void) {
    struct system probe = system_plain(&routines[ROUTINE_getrs], 'd', 8);
    system_prepare(&probe, backend);
    gpublas_counter counter = call(&probe);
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
        fputs("usage: lapack BACKEND [EFFORT [ROUTINE...]]\n"
              "With GPUBLAS_DEVICE_MEMORY=1M, tests the matrices that do not fit instead.\n",
              stderr);
        return EXIT_FAILURE;
    }
    effort = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1;
    wanted_names = argc > 3 ? argv + 3 : NULL;
    if (!can_run())
        return EXIT_SKIPPED;
    const struct CMUnitTest cramped[] = {cmocka_unit_test(matrices_that_do_not_fit)};
    const struct CMUnitTest roomy[] = {cmocka_unit_test(random_shapes),
                                       cmocka_unit_test(large_shapes),
                                       cmocka_unit_test(the_optimal_length_is_left_in_the_workspace),
                                       cmocka_unit_test(hard_matrices),
                                       cmocka_unit_test(tiny_and_huge_matrices),
                                       cmocka_unit_test(singular_and_indefinite_matrices),
                                       cmocka_unit_test(non_finite_input),
                                       cmocka_unit_test(the_checks_can_fail)};
    const char *cap = getenv("GPUBLAS_DEVICE_MEMORY");
    int failures = cap && strcmp(cap, "1M") == 0 ? cmocka_run_group_tests(cramped, NULL, NULL)
                                                 : cmocka_run_group_tests(roomy, NULL, NULL);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
