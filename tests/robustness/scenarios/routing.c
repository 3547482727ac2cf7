/* Where calls go, and what they cost the process. */
#include "scenario.h"

SCENARIO(small_calls_start_no_helper_and_no_thread, "GPUBLAS_BACKEND=", EAGER_PROFILE) {
    int threads = entries_in("/proc/self/task");
    for (struct variant v = {0}; next_variant(&v) && v.routine < BATCH;) {
        struct problem problem = shaped(v.routine, v.type, 20, 20, 20);
        problem_call(&problem);
        problem_assert_right(&problem);
        problem_destroy(&problem);
    }
    checked_dot(1000);
    assert_went(only_counter(), "host", "small");
    assert_int_equal(device(0)->actions[LIST], 0);
    assert_int_equal(entries_in("/proc/self/task"), threads);
}

SCENARIO(a_rule_for_one_routine_leaves_the_others_small_calls_uncounted, "GPUBLAS_BACKEND=sgemm=testdevice") {
    assert_went(multiply(20), "host", "small");
    assert_int_equal(device(0)->actions[LIST], 0);
}

static void repeat_until(const struct problem *problem, const char *backend, const char *reason) {
    gpublas_counter counter;
    do {
        gpublas_reset_counters();
        problem_restore_output(problem);
        problem_call(problem);
        counter = only_counter();
    } while (strcmp(counter.backend, backend) != 0 || strcmp(counter.reason, reason) != 0);
    problem_assert_right(problem);
}

/* No single call repays the start, and none waits for it. */
SCENARIO(auto_starts_the_device_once_it_has_missed_enough,
         "GPUBLAS_BACKEND=", "[host]\ndevice_start_ms = 1000\n") {
    struct problem problem = shaped(GEMM, 'd', 600, 600, 600);
    hold(OPEN);
    repeat_until(&problem, "host", "starting");
    await_hold();
    let_go();
    repeat_until(&problem, "testdevice", "faster");
}

SCENARIO(auto_waits_for_the_device_when_one_call_repays_it, "GPUBLAS_BACKEND=", EAGER_PROFILE) {
    assert_went(multiply(200), "testdevice", "faster");
}

/* A real GPU would be found next, so this holds only that the call avoids the test device. */
SCENARIO(auto_silently_passes_over_devices_that_are_no_gpus, "GPUBLAS_BACKEND= TEST_DEVICE_IS_CPU=1",
         EAGER_PROFILE) {
    skip_under_sanitizers("the installed drivers would be loaded");
    assert_string_not_equal(multiply(200).backend, "testdevice");
    assert_int_equal(device(0)->actions[LIST], 1);
    assert_int_equal(device(0)->actions[OPEN], 0);
}

static void *run_a_long_sgemm(void *unused) {
    struct problem problem = shaped(GEMM, 's', 400, 400, 400);
    problem_call(&problem);
    problem_assert_right(&problem);
    return unused;
}

SCENARIO(a_caller_avoids_a_busy_device, "GPUBLAS_BACKEND=auto,sgemm=testdevice",
         EAGER_PROFILE "[testdevice Test device]\nsgemm_mflops = 1\n") {
    assert_went(multiply(200), "testdevice", "faster");
    hold(RUN);
    pthread_t other = spawn(run_a_long_sgemm, 0);
    await_hold();
    assert_went(multiply(200), "host", "busy");
    let_go();
    pthread_join(other, NULL);
}

SCENARIO(a_caller_queues_when_the_host_is_slower_still,
         "GPUBLAS_BACKEND=", "[host]\ndgemm_mflops_per_core = 1\ndevice_start_ms = 1\n") {
    hold(RUN);
    pthread_t first = spawn(multiply_uncounted, 200);
    await_hold();
    pthread_t second = spawn(multiply_uncounted, 200);
    let_go_soon();
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    assert_int_equal(calls_done_by("testdevice"), 2);
}

SCENARIO(min_size_is_a_sharp_rule, "GPUBLAS_BACKEND= GPUBLAS_MIN_SIZE=30") {
    assert_went(multiply(29), "host", "min_size");
    assert_int_equal(device(0)->actions[LIST], 0);
    assert_went(multiply(30), "testdevice", "min_size");
}

SCENARIO(exceptions_by_routine, "GPUBLAS_BACKEND=testdevice,ddot=host,syrk=openblas") {
    struct problem problem = shaped(SYRK, 'c', 9, 9, 9);
    assert_went(solve(&problem), "openblas", "forced");
    checked_dot(9);
    assert_went(only_counter(), "host", "forced");
    assert_went(multiply(9), "testdevice", "forced");
}

SCENARIO(a_bad_choice_of_backend_changes_nothing, .says = "'nonesuch' is not one of auto, host, testdevice") {
    assert_int_equal(gpublas_set_backend("nonesuch"), -1);
    assert_went(multiply(9), "testdevice", "forced");
}

SCENARIO(lapack_stays_on_the_host_for_a_plugin_without_it, "GPUBLAS_BACKEND=openblas") {
    struct system system = system_plain(&routines[ROUTINE_gesv], 'd', 30);
    system_prepare(&system, "openblas");
    system_call(&system);
    assert_went(system_counter(&system), "host", "unsupported");
    system_assert_right(&system);
    system_destroy(&system);
}

SCENARIO(the_hosts_own_calls_are_not_counted_twice, "GPUBLAS_BACKEND=host") {
    gpublas_counter counters[64];
    double flops = 0;
    struct system system = system_plain(&routines[ROUTINE_geqrf], 'd', 300);
    system_prepare(&system, "host");
    system_call(&system);
    size_t count = gpublas_read_counters(counters, COUNT_OF(counters));
    for (size_t i = 0; i < count; i++)
        flops += counters[i].flops;
    assert_true(count > 1 && flops < 1.3 * 4 / 3 * 300 * 300 * 300);
    system_destroy(&system);
}

/* Sizes are multiples of 32, which need no padding on the device. */
static void assert_traffic(enum level3 routine, int64_t m, int64_t n, int64_t k, int64_t elements_up) {
    struct problem problem = shaped(routine, 'd', m, n, k);
    device(0)->bytes_up = device(0)->bytes_down = 0;
    assert_went(solve(&problem), "testdevice", "forced");
    assert_int_equal(device(0)->bytes_up, 8 * elements_up);
    assert_in_range(device(0)->bytes_down, 1, 8 * m * n * problem.batch);
    problem_destroy(&problem);
}

SCENARIO(inputs_go_up_once_and_the_output_never) {
    assert_traffic(GEMM, 1024, 1280, 256, (1024 + 1280) * 256);
    assert_traffic(GEMM, 64, 96, 32768, (64 + 96) * 32768);
    assert_traffic(SYRK, 1024, 1024, 320, 1024 * 320);
    assert_traffic(SYR2K, 768, 768, 160, 2 * 768 * 160);
    assert_traffic(BATCH, 256, 256, 128, 6 * 2 * 256 * 128);
}

SCENARIO(a_slow_device_begins_with_part_of_k, "TEST_DEVICE_GFLOPS=100") {
    assert_traffic(GEMM, 1024, 96, 2016, (1024 + 96) * 2016);
    int64_t in_one_pass = device(0)->actions[RUN];
    assert_traffic(GEMM, 1024, 96, 2048, (1024 + 96) * 2048);
    assert_true(device(0)->actions[RUN] > 2 * in_one_pass);
    assert_traffic(SYR2K, 512, 512, 2048, 2 * 512 * 2048);
    assert_traffic(SYMM, 2048, 64, 2048, (2048 + 64) * 2048);
}

SCENARIO(an_input_that_fits_goes_up_once_beside_one_that_does_not, "GPUBLAS_DEVICE_MEMORY=1M") {
    assert_traffic(GEMM, 128, 4096, 128, (128 + 4096) * 128);
    assert_traffic(GEMM, 4096, 128, 128, (128 + 4096) * 128);
}

SCENARIO(device_memory_is_taken_as_needed_and_kept) {
    assert_went(multiply(100), "testdevice", "forced");
    assert_went(multiply(90), "testdevice", "forced");
    assert_in_range(device(0)->peak_bytes, 1, 4 * MIB);
    assert_int_equal(device(0)->actions[ALLOCATE], 1);
}
