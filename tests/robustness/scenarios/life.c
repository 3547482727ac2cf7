/* fork, exit and dlopen. */
#include "scenario.h"

#include <dlfcn.h>

static void child_multiplies(const char *backend, const char *reason) {
    if (in_child()) {
        assert_went(multiply(200), backend, reason);
        checked_dot(1 << 20);
        _exit(EXIT_SUCCESS);
    }
}

SCENARIO(a_child_forked_before_the_start_uses_the_device) {
    assert_int_equal(gpublas_set_backend("auto"), 0);
    checked_dot(1 << 21);
    assert_int_equal(gpublas_set_backend(NULL), 0);
    child_multiplies("testdevice", "forced");
    assert_went(multiply(200), "testdevice", "forced");
}

SCENARIO(a_child_forked_after_a_call_has_a_helper_of_its_own) {
    assert_went(multiply(300), "testdevice", "forced");
    int ours = device(0)->process;
    child_multiplies("testdevice", "forced");
    assert_int_not_equal(device(0)->process, ours);
    await_end_of(device(0)->process);
    assert_went(multiply(300), "testdevice", "forced");
    assert_int_equal(device(0)->process, ours);
}

SCENARIO(under_auto_a_child_uses_the_device_too, "GPUBLAS_BACKEND=", EAGER_PROFILE) {
    assert_went(multiply(200), "testdevice", "faster");
    if (in_child()) {
        assert_int_equal(gpublas_set_backend("auto"), 0);
        multiply_until_done_by("testdevice");
        _exit(EXIT_SUCCESS);
    }
}

static void fork_during(enum action action) {
    hold(action);
    pthread_t caller = spawn(multiply_uncounted, 300);
    await_hold();
    child_multiplies("testdevice", "forced");
    let_go();
    pthread_join(caller, NULL);
    assert_int_equal(calls_done_by("testdevice"), 1);
}

SCENARIO(fork_during_the_start) {
    skip_under_sanitizers("the sanitizers start no thread after such a fork");
    fork_during(OPEN);
}

SCENARIO(fork_during_a_call) {
    skip_under_sanitizers("the sanitizers start no thread after such a fork");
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

/* The callers must not outlast OpenBLAS's destructor, which crashes them with or without gpublas. */
static void stop_callers(void) {
    should_stop = true;
    while (caller_count)
        pthread_join(callers[--caller_count], NULL);
}

static void start_callers(int count, intptr_t order) {
    atexit(stop_callers);
    while (caller_count < count)
        callers[caller_count++] = spawn(call_until_stopped, order);
}

static void await_calls(const char *backend) {
    while (calls_done_by(backend) < 3)
        usleep(200);
}

/* The child's routine is new to the process, so it takes the locks of the loader too. */
SCENARIO(fork_at_any_moment, "GPUBLAS_TRACE=/dev/null") {
    skip_under_sanitizers("the sanitizers' own locks do not survive such a fork");
    struct problem problem = shaped(SYRK, 's', 4, 4, 4);
    rig()->is_prompt = true;
    start_callers(3, 1);
    await_calls("testdevice");
    for (int i = 0; i < 100; i++)
        if (in_child()) {
            assert_went(solve(&problem), "testdevice", "forced");
            _exit(EXIT_SUCCESS);
        }
}

static void *exit_now(void *unused) {
    exit(EXIT_SUCCESS);
    return unused;
}

/* The device is never let go. */
static void exit_during(enum action action, bool from_main_thread) {
    if (in_child()) {
        hold(action);
        pthread_detach(spawn(multiply_uncounted, 100));
        await_hold();
        if (!from_main_thread)
            pthread_join(spawn(exit_now, 0), NULL);
        exit(EXIT_SUCCESS);
    }
    await_end_of(device(0)->process);
}

SCENARIO(exit_does_not_wait_for_a_device) {
    exit_during(LIST, true);
    exit_during(OPEN, true);
    exit_during(RUN, true);
    exit_during(OPEN, false);
    exit_during(RUN, false);
}

static void multiply_at_exit(void) {
    assert_went(multiply(100), "testdevice", "forced");
}

SCENARIO(calls_from_exit_handlers) {
    atexit(multiply_at_exit);
    multiply_at_exit();
    atexit(multiply_at_exit);
}

SCENARIO(a_first_call_from_an_exit_handler) {
    atexit(multiply_at_exit);
}

static const char *hook_backend = "testdevice";
static int hook_calls;

/* The module's constructor and destructor call this. */
__attribute__((visibility("default"))) void module_hook(void) {
    assert_went(multiply(100), hook_backend, "forced");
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
static void live_with(const char *backend, const char *driver) {
    skip_under_sanitizers("the installed drivers would be loaded");
    assert_int_equal(gpublas_set_backend(hook_backend = backend), 0);
    if (strcmp(multiply(100).reason, "unavailable") == 0)
        skip_because("the backend cannot run here");
    load_and_unload();
    gpublas_reset_counters();
    start_callers(2, 100);
    await_calls(backend);
    child_multiplies(backend, "forced");
    gpublas_reset_counters();
    await_calls(backend);
    assert_null(dlopen(driver, RTLD_LAZY | RTLD_NOLOAD));
}

SCENARIO(a_life_with_opencl) {
    live_with("opencl", "libOpenCL.so.1");
}

SCENARIO(a_life_with_clblast) {
    live_with("clblast", "libOpenCL.so.1");
}

SCENARIO(a_life_with_cublas) {
    live_with("cublas", "libcuda.so.1");
}
