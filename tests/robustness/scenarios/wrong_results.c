/* No result of a device's solver is taken on trust. */
#include "scenario.h"

#include <math.h>

static gpublas_counter call_with_lies(const struct system *system, int first, int last, double lie) {
    device(0)->results = 0;
    device(0)->first_lie = first;
    device(0)->last_lie = last;
    device(0)->lie = lie;
    system_restore(system);
    system_use_backend(system, "testdevice");
    system_call(system);
    gpublas_counter counter = system_counter(system);
    system_assert_right(system);
    return counter;
}

/* A result may be wrong without harm, as one that is only part of a check is. */
SCENARIO(each_result_of_each_routine_is_wrong_in_turn) {
    const struct routine *routine = NULL;
    rig()->is_prompt = true;
    for (char type = 0; system_next_kind(&routine, &type);) {
        struct system system = system_plain(routine, type, 24);
        system.value[ARG_m] = 40;
        system_prepare(&system, "testdevice");
        assert_went(call_with_lies(&system, 0, 0, 0), "testdevice", "forced");
        int results = device(0)->results;
        for (int i = 1; i <= results; i++)
            call_with_lies(&system, i, i, i % 3 ? (real_type_of(type) == 's' ? 0.03 : 1e-9) : NAN);
        assert_string_equal(call_with_lies(&system, 1, INT32_MAX, 0.5).backend, "host");
        system_destroy(&system);
    }
}

SCENARIO(wrong_eigenvectors_are_redone_on_the_device) {
    for (const char *job = "VN"; *job; job++) {
        struct system system = system_plain(&routines[ROUTINE_syevd], 's', 60);
        system.flavour = LOW_RANK;
        system.value[ARG_jobz] = (unsigned char)*job;
        system_prepare(&system, "testdevice");
        assert_went(call_with_lies(&system, 1, 1, 0.01), "testdevice", "remedied");
        assert_went(call_with_lies(&system, 1, 2, 0.01), "host", "inaccurate");
        system_destroy(&system);
    }
}

/* From 2^24 on, a float cannot hold every length. */
SCENARIO(a_long_workspace_is_reported_rounded_up) {
    struct system system = system_plain(&routines[ROUTINE_geqrf], 's', 2);
    system.value[ARG_n] = 600001;
    system_prepare(&system, "testdevice");
    system_call(&system);
    assert_went(system_counter(&system), "testdevice", "forced");
    assert_true(creall(matrix_get(&system.array[ARG_work], 0, 0, 0)) >= 32 * 600001);
    system_destroy(&system);
}
