#include "harness.h"

#include "problems/residual.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void system_use_backend(const struct system *system, const char *backend) {
    char rules[64];
    snprintf(rules, sizeof rules, "host,%s=%s", system_name(system), backend);
    assert_int_equal(gpublas_set_backend(rules), 0);
    gpublas_reset_counters();
}

void system_prepare(struct system *system, const char *backend) {
    assert_int_equal(gpublas_set_backend("host"), 0);
    enum naming spelling = system->spelling;
    system->spelling = PLAIN;
    assert_true(system_fill(system));
    system_respell(system, spelling);
    system_use_backend(system, backend);
}

gpublas_counter system_counter(const struct system *system) {
    gpublas_counter counters[256], found = {0};
    size_t count = gpublas_read_counters(counters, COUNT_OF(counters));
    for (size_t i = 0; i < count && i < COUNT_OF(counters); i++)
        if (strcmp(counters[i].routine, system_name(system)) == 0) {
            assert_null(found.routine);
            found = counters[i];
        }
    assert_int_equal(found.count, 1);
    return found;
}

struct system system_on_host(const struct system *system) {
    struct system host = system_copy(system);
    system_respell(&host, PLAIN);
    system_restore(&host);
    assert_int_equal(gpublas_set_backend("host"), 0);
    system_call(&host);
    return host;
}

static void assert_same_values(const struct system *system, const struct system *host, enum argument argument,
                               int64_t count) {
    struct check check = check_begin(system);
    long double largest = 0;
    for (int64_t j = 0; j < system->original.columns; j++)
        for (int64_t i = 0; i < system->original.rows && !system_takes(system, ARG_itype); i++)
            largest = fmaxl(largest, magnitude(matrix_get(&system->original, 0, i, j)));
    for (int64_t i = 0; i < count; i++)
        largest = fmaxl(largest, magnitude(matrix_get(&host->array[argument], 0, i, 0)));
    for (int64_t i = 0; i < count; i++) {
        precise got = matrix_get(&system->array[argument], 0, i, 0),
                wanted = matrix_get(&host->array[argument], 0, i, 0);
        if (!(magnitude(got - wanted) <= tolerance_of(&check) * largest))
            fail_msg("%s, flavour %d: value %d is %Lg, and the host's %Lg", system_name(system),
                     system->flavour, (int)i, creall(got), creall(wanted));
    }
}

/* Rows past the solution hold the residual, whose basis is free. */
static void assert_same_solution(const struct system *system, const struct system *host) {
    struct check check = check_begin(system), hosts = check_begin(host);
    int64_t rows = system->value[system->value[ARG_trans] && system->value[ARG_trans] != 'N' ? ARG_m : ARG_n],
            sides = system->value[ARG_nrhs];
    struct vector *w = random_vector(&check, sides),
                  *wanted = apply(&check, corner_of(&hosts, ARG_b, rows, sides), 'N', w);
    wanted->size *= 30;
    demand_close(&check, apply(&check, corner_of(&check, ARG_b, rows, sides), 'N', w), wanted,
                 "the solution is not the host's");
    check_end(&check);
    if (check.fault)
        fail_msg("%s, flavour %d: %s", system_name(system), system->flavour, check.fault);
}

static void compare_with_host(const struct system *system, const struct system *host) {
    int64_t shorter = min_int(system->value[ARG_m], system->value[ARG_n]);
    bool is_fit = system_takes(system, ARG_m) && system_takes(system, ARG_nrhs),
         has_clear_rank = system->flavour != GRADED;
    if (system_takes(system, ARG_found) && has_clear_rank)
        assert_int_equal(system_integer(system, ARG_found, 0), system_integer(host, ARG_found, 0));
    if (system_takes(system, ARG_rank) && has_clear_rank)
        assert_int_equal(system_integer(system, ARG_rank, 0), system_integer(host, ARG_rank, 0));
    if (system_takes(system, ARG_s))
        assert_same_values(system, host, ARG_s, shorter);
    else if (system_takes(system, ARG_jobz))
        assert_same_values(system, host, ARG_w,
                           system_takes(system, ARG_found) ? system_integer(system, ARG_found, 0) : shorter);
    if (is_fit && (!system->flavour || (system_takes(system, ARG_rank) && has_clear_rank)))
        assert_same_solution(system, host);
    if (system_takes(system, ARG_rcond) && !is_fit && !system->flavour) {
        long double ratio = creall(matrix_get(&system->array[ARG_rcond], 0, 0, 0) /
                                   matrix_get(&host->array[ARG_rcond], 0, 0, 0));
        if (!(ratio > 0.9 && ratio < 1.1))
            fail_msg("%s: the estimate is %Lg times the host's", system_name(system), ratio);
    }
}

void system_assert_right(const struct system *system) {
    const char *fault = system_fault(system);
    if (fault)
        fail_msg("%s", fault);
    struct system host = system_on_host(system);
    compare_with_host(system, &host);
    system_destroy(&host);
}
