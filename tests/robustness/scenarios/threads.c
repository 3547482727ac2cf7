/* Many callers, and how our own threads behave. */
#include "scenario.h"

#include <dirent.h>
#include <dlfcn.h>
#include <signal.h>

enum { CALLERS = 32, CALLS_EACH = 6 };

static pthread_barrier_t start;

static void *call_a_mix(void *seed) {
    random_seed((uintptr_t)seed);
    for (int i = 0; i < CALLS_EACH; i++) {
        enum level3 routine = random_between(0, ROUTINES - 1);
        struct problem problem = problem_random(
            routine, random_letter(routine_has_type(routine, 's') ? "sdcz" : "cz"), i % 3 ? 9 : 40);
        if (i == 3)
            problem.m = problem.n = 110;
        problem_fill(&problem);
        if (i == 0)
            pthread_barrier_wait(&start);
        problem_call(&problem);
        problem_assert_right(&problem);
        problem_destroy(&problem);
    }
    return NULL;
}

static void call_from_many_threads(void) {
    pthread_t threads[CALLERS];
    pthread_barrier_init(&start, NULL, CALLERS);
    for (int i = 0; i < CALLERS; i++)
        threads[i] = spawn(call_a_mix, i);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);
}

SCENARIO(first_calls_from_32_threads, "GPUBLAS_THREADS=4 GPUBLAS_TRACE=/dev/null") {
    call_from_many_threads();
    assert_int_equal(calls_done_by("testdevice"), CALLERS * CALLS_EACH);
}

SCENARIO(first_calls_from_32_threads_on_three_devices, "GPUBLAS_THREADS=4 TEST_DEVICE_GFLOPS=1,2,1") {
    call_from_many_threads();
    assert_int_equal(calls_done_by("testdevice"), CALLERS * CALLS_EACH);
}

SCENARIO(first_calls_from_32_threads_under_auto, "GPUBLAS_BACKEND=", EAGER_PROFILE) {
    call_from_many_threads();
    assert_true(calls_done_by("host") > 0);
}

SCENARIO(first_calls_from_32_threads_by_size, "GPUBLAS_BACKEND= GPUBLAS_MIN_SIZE=16") {
    call_from_many_threads();
    assert_true(calls_done_by("host") > 0 && calls_done_by("testdevice") > 0);
}

static void multiply_in_region(void *unused) {
    (void)unused;
    multiply_uncounted((void *)200);
}

/* Through the runtime's own entry point, so that the tests build with a compiler that lacks OpenMP. */
SCENARIO(callers_inside_an_openmp_region, "OMP_PROC_BIND=true") {
    skip_under_sanitizers("the OpenMP runtime is not instrumented");
    void *runtime = dlopen("libgomp.so.1", RTLD_NOW);
    if (!runtime)
        skip_because("libgomp is not installed");
    void (*parallel)(void (*)(void *), void *, unsigned, unsigned) = dlsym(runtime, "GOMP_parallel");
    parallel(multiply_in_region, NULL, 6, 0);
    assert_int_equal(calls_done_by("testdevice"), 6);
}

/* A field of each other thread's status, combined. */
static int64_t over_other_threads(const char *field, int base, bool is_mask) {
    DIR *tasks = opendir("/proc/self/task");
    int64_t all = is_mask ? -1 : 0;
    assert_non_null(tasks);
    for (const struct dirent *task; (task = readdir(tasks));) {
        char path[320];
        snprintf(path, sizeof path, "/proc/self/task/%s/status", task->d_name);
        if (strtol(task->d_name, NULL, 10) > 0 && strtol(task->d_name, NULL, 10) != gettid())
            all = is_mask ? all & status_number(path, field, base) : all + status_number(path, field, base);
    }
    closedir(tasks);
    return all;
}

static int64_t activity(void) {
    return over_other_threads("voluntary_ctxt_switches", 10, false) +
           over_other_threads("nonvoluntary_ctxt_switches", 10, false);
}

SCENARIO(our_threads_sleep_and_take_no_signals, "GPUBLAS_THREADS=4") {
    static const int signals[] = {SIGINT, SIGTERM, SIGALRM, SIGCHLD, SIGUSR1, SIGPIPE, SIGPROF};
    skip_under_sanitizers("the sanitizers have threads of their own");
    assert_went(multiply(500), "testdevice", "forced");
    assert_true(entries_in("/proc/self/task") >= 4);
    for (int64_t before = -1; before != activity(); usleep(100000))
        before = activity();
    for (int i = 0; i < COUNT_OF(signals); i++)
        assert_true(over_other_threads("SigBlk", 16, true) >> (signals[i] - 1) & 1);
    assert_int_equal(status_number("/proc/self/status", "SigBlk", 16) >> (SIGINT - 1) & 1, 0);
}

SCENARIO(a_cancelled_caller_leaves_the_device_usable) {
    hold(RUN);
    pthread_t caller = spawn(multiply_uncounted, 100);
    await_hold();
    pthread_cancel(caller);
    let_go();
    pthread_join(caller, NULL);
    assert_went(multiply(100), "testdevice", "forced");
}

/* musl and many thread pools give a thread this little. */
SCENARIO(callers_with_small_stacks) {
    pthread_attr_t attributes;
    pthread_t caller;
    skip_under_sanitizers("the sanitizers need large stacks");
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    assert_int_equal(pthread_create(&caller, &attributes, multiply_uncounted, (void *)300), 0);
    pthread_join(caller, NULL);
    assert_int_equal(calls_done_by("testdevice"), 1);
}

static void set_default_stack(size_t bytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes);
    assert_int_equal(pthread_setattr_default_np(&attributes), 0);
}

SCENARIO(no_thread_can_be_started, "GPUBLAS_THREADS=4") {
    skip_under_sanitizers("the sanitizers need threads");
    set_default_stack((size_t)1 << 60);
    assert_went(multiply(500), "testdevice", "forced");
}

SCENARIO(dot_has_the_same_bits_for_any_thread_count, "GPUBLAS_BACKEND=") {
    static const char *const counts[] = {"1", "2", "3", "7"};
    double sums[COUNT_OF(counts)];
    int channel[2];
    assert_int_equal(pipe(channel), 0);
    for (int i = 0; i < COUNT_OF(counts); i++) {
        setenv("GPUBLAS_THREADS", counts[i], true);
        if (in_child()) {
            double sum = checked_dot(8400001);
            assert_went(only_counter(), "threads", "faster");
            _exit(write(channel[1], &sum, sizeof sum) != sizeof sum);
        }
        assert_int_equal(read(channel[0], &sums[i], sizeof *sums), sizeof *sums);
        assert_memory_equal(&sums[i], sums, sizeof *sums);
    }
}

/* Each has a process of its own, in which the model has not yet learnt that the profile lies. */
SCENARIO(batches_on_our_own_threads, "GPUBLAS_BACKEND= GPUBLAS_THREADS=3 TEST_DEVICE_IS_CPU=1",
         "[host]\ndgemm_mflops_per_core = 1\ndevice_start_ms = 2000000000\n") {
    for (int i = 0; i < 32; i++) {
        struct problem problem = problem_random(i % 2 ? BATCH : BATCH_STRIDED, "sdcz"[i / 2 % 4], 40);
        problem.batch = random_between(20, 1 + 2000000 / (problem.m * problem.n * problem.k + 4000) + 20);
        problem_fill(&problem);
        if (in_child()) {
            assert_went(solve(&problem), "threads", "faster");
            _exit(EXIT_SUCCESS);
        }
        problem_destroy(&problem);
    }
}
