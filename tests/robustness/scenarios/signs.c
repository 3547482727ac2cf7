/* Under auto, free signs do not depend on who did the call. */
#include "scenario.h"

#include <math.h>

static void assert_same_array(const struct system *a, const struct system *b, enum argument argument) {
    const struct matrix *first = &a->array[argument], *second = &b->array[argument];
    for (int64_t j = 0; j < first->columns; j++)
        for (int64_t i = 0; i < first->rows; i++)
            if (!(magnitude(matrix_get(first, 0, i, j) - matrix_get(second, 0, i, j)) < 1e-6))
                fail_msg("%s: %s differs at (%d, %d)", system_name(a), arguments[argument].name, (int)i,
                         (int)j);
}

static void call_twice(enum routine_id routine, char type, enum argument first, enum argument second) {
    struct system on_device = system_plain(&routines[routine], type, 110);
    on_device.value[ARG_m] = 150;
    system_prepare(&on_device, "host");
    struct system on_host = system_copy(&on_device);
    system_use_backend(&on_host, "auto");
    fail_next(0, 1U << RUN, 1, GPUBLAS_UNSUPPORTED);
    system_call(&on_host);
    assert_went(system_counter(&on_host), "host", "unsupported");
    system_use_backend(&on_device, "auto");
    system_call(&on_device);
    assert_went(system_counter(&on_device), "testdevice", "faster");
    assert_same_array(&on_device, &on_host, first);
    assert_same_array(&on_device, &on_host, second);
    system_assert_right(&on_device);
    system_assert_right(&on_host);
    system_destroy(&on_device);
    system_destroy(&on_host);
}

#define SLOW_HOST "[host]\ndgemm_mflops_per_core = 10\ndevice_start_ms = 1\n"

SCENARIO(the_host_and_the_device_give_the_same_vectors, "GPUBLAS_BACKEND=", SLOW_HOST) {
    for (const char *type = "dz"; *type; type++) {
        bool is_real = *type == 'd';
        call_twice(is_real ? ROUTINE_syevd : ROUTINE_heevd, *type, ARG_a, ARG_w);
        call_twice(is_real ? ROUTINE_syevr : ROUTINE_heevr, *type, ARG_z, ARG_w);
        call_twice(is_real ? ROUTINE_sygv : ROUTINE_hegv, *type, ARG_a, ARG_w);
        call_twice(ROUTINE_gesdd, *type, ARG_u, ARG_vt);
        call_twice(ROUTINE_geev, *type, ARG_vr, ARG_w);
    }
}

SCENARIO(without_a_solver_the_hosts_signs_stay,
         "GPUBLAS_BACKEND= GPUBLAS_PLUGIN_PATH= CUDA_VISIBLE_DEVICES=", SLOW_HOST) {
    skip_under_sanitizers("the installed drivers would be loaded");
    if (access("/dev/nvidiactl", F_OK) == 0)
        skip_because("this machine has a solver");
    struct system system = system_plain(&routines[ROUTINE_syevd], 'd', 110);
    system_prepare(&system, "auto");
    system_call(&system);
    struct system host = system_on_host(&system);
    assert_memory_equal(system.array[ARG_a].data, host.array[ARG_a].data, host.array[ARG_a].bytes);
}
