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

void system_assert_right(const struct system *system) {
    const char *fault = system_fault(system);
    if (fault)
        fail_msg("%s", fault);
    if (!system_takes(system, ARG_jobz))
        return;
    struct system host = system_on_host(system);
    assert_same_values(system, &host, ARG_w, system->value[ARG_n]);
    system_destroy(&host);
}
