/* fork, exit and dlopen. The test device ends the process if it is called in a child or after exit. */
#include "scenario.h"

#include <dlfcn.h>

#define FORKED "forked after its parent had started a driver"

static void child_multiplies(const char *backend, const char *reason) {
    if (in_child()) {
        assert_went(multiply(200), backend, reason);
        checked_dot(1 << 20);
        _exit(EXIT_SUCCESS);
    }
}

SCENARIO(a_child_forked_before_start_up_uses_the_device) {
    assert_int_equal(gpublas_set_backend("auto"), 0);
    checked_dot(1 << 21);
    assert_int_equal(gpublas_set_backend(NULL), 0);
    child_multiplies("testdevice", "forced");
    assert_went(multiply(200), "testdevice", "forced");
}

SCENARIO(a_child_forked_after_a_call_uses_the_host, .says = FORKED) {
    assert_went(multiply(300), "testdevice", "forced");
    child_multiplies("host", "forked");
    assert_went(multiply(300), "testdevice", "forced");
}

SCENARIO(under_auto_a_child_is_silent, "GPUBLAS_BACKEND=", EAGER_PROFILE) {
    assert_went(multiply(200), "testdevice", "faster");
    child_multiplies("host", "forked");
}

static void fork_during(enum action action) {
    hold(action);
    pthread_t caller = spawn(multiply_uncounted, 300);
    await_hold();
    child_multiplies("host", "forked");
    let_go();
    pthread_join(caller, NULL);
    assert_int_equal(calls_done_by("testdevice"), 1);
}

SCENARIO(fork_during_start_up, .says = FORKED) {
    fork_during(OPEN);
}

SCENARIO(fork_during_a_call, .says = FORKED) {
    fork_during(DOWNLOAD);
}

static pthread_t callers[3];
static int caller_count;
static atomic_bool should_stop;

static void *call_until_stopped(void *order) {
    struct problem problem = shaped(GEMM, 'd', (intptr_t)order, (intptr_t)order, (intptr_t)order);
    do {
        problem_restore_output(&problem);
        problem_call(&problem);
    } while (!should_stop);
    problem_assert_right(&problem);
    return NULL;
}

static void stop_callers(void) {
    should_stop = true;
    while (caller_count)
        pthread_join(callers[--caller_count], NULL);
}

/* Before any driver starts, so that the callers outlast the drivers' exit handlers. They must not outlast
 * OpenBLAS's destructor, which crashes its callers with or without gpublas. */
static void stop_callers_at_exit(void) {
    atexit(stop_callers);
}

static void start_callers(int count, intptr_t order) {
    while (caller_count < count)
        callers[caller_count++] = spawn(call_until_stopped, order);
}

static void await_calls(const char *backend) {
    while (calls_done_by(backend) < 3)
        usleep(200);
}

/* The child's routine is new to the process, so it takes the locks of the loader too. */
SCENARIO(fork_at_any_moment, "GPUBLAS_LOG=off GPUBLAS_TRACE=/dev/null") {
    skip_under_sanitizers("the sanitizers' own locks do not survive such a fork");
    struct problem problem = shaped(SYRK, 's', 4, 4, 4);
    rig()->is_prompt = true;
    stop_callers_at_exit();
    start_callers(3, 1);
    await_calls("testdevice");
    for (int i = 0; i < 300; i++)
        if (in_child()) {
            assert_went(solve(&problem), "host", "forked");
            _exit(EXIT_SUCCESS);
        }
}

static void *exit_now(void *unused) {
    exit(EXIT_SUCCESS);
    return unused;
}

static void exit_during(enum action action, bool from_main_thread) {
    if (in_child()) {
        hold(action);
        stop_callers_at_exit();
        start_callers(1, 100);
        await_hold();
        let_go_soon();
        if (!from_main_thread)
            pthread_join(spawn(exit_now, 0), NULL);
        exit(EXIT_SUCCESS);
    }
}

SCENARIO(exit_while_a_device_starts_or_computes) {
    exit_during(LIST, true);
    exit_during(OPEN, true);
    exit_during(RUN, true);
    exit_during(OPEN, false);
    exit_during(RUN, false);
}

static void multiply_at_exit(void) {
    assert_went(multiply(100), "host", "exiting");
}

SCENARIO(calls_from_exit_handlers) {
    atexit(multiply_at_exit);
    assert_went(multiply(100), "testdevice", "forced");
    atexit(multiply_at_exit);
}

SCENARIO(a_first_call_from_an_exit_handler) {
    atexit(multiply_at_exit);
}

static int hook_calls;

/* The module's constructor and destructor call this. */
__attribute__((visibility("default"))) void module_hook(void) {
    assert_went(multiply(100), "host", "loader");
    checked_dot(1 << 21);
    hook_calls++;
}

static void load_and_unload(void) {
    int before = hook_calls;
    dlclose(load_from_build(".libs/module.so"));
    assert_int_equal(hook_calls, before + 2);
}

SCENARIO(calls_from_constructors_inside_dlopen, "GPUBLAS_BACKEND=testdevice,dot=auto") {
    load_and_unload();
    assert_went(multiply(100), "testdevice", "forced");
    load_and_unload();
}

/* The same hazards in one life, with a real driver. It ends while two threads compute. */
static void live_with(const char *backend) {
    skip_under_sanitizers("the installed drivers would be loaded");
    stop_callers_at_exit();
    assert_int_equal(gpublas_set_backend(backend), 0);
    if (strcmp(multiply(100).reason, "unavailable") == 0)
        skip_because("the backend cannot run here");
    load_and_unload();
    gpublas_reset_counters();
    start_callers(2, 100);
    await_calls(backend);
    child_multiplies("host", "forked");
    gpublas_reset_counters();
    await_calls(backend);
}

SCENARIO(a_life_with_opencl, .says = FORKED) {
    live_with("opencl");
}

SCENARIO(a_life_with_clblast, .says = FORKED) {
    live_with("clblast");
}

SCENARIO(a_life_with_cublas, .says = FORKED) {
    live_with("cublas");
}
