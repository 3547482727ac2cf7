/* The program's own settings hold, and its life is its own. */
#include "scenario.h"

#include <dlfcn.h>
#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

enum { LONG_DOT = 8400001 };

static int threads_after_a_long_dot(void) {
    checked_dot(LONG_DOT);
    assert_went(only_counter(), "threads", "faster");
    return entries_in("/proc/self/task");
}

static void need_two_cores(void) {
    cpu_set_t allowed;
    skip_under_sanitizers("the sanitizers have threads of their own");
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
        skip_because("there is one core");
}

SCENARIO(the_hosts_thread_limit_binds_ours, "GPUBLAS_BACKEND= GPUBLAS_THREADS= OPENBLAS_NUM_THREADS=1") {
    need_two_cores();
    void (*set_threads)(int) =
        dlsym(dlopen("libopenblas.so.0", RTLD_NOW | RTLD_GLOBAL), "openblas_set_num_threads");
    assert_int_equal(threads_after_a_long_dot(), 1);
    set_threads(2);
    int with_the_hosts = entries_in("/proc/self/task");
    assert_int_equal(threads_after_a_long_dot(), with_the_hosts + 1);
}

SCENARIO(our_own_variable_overrides_the_hosts_limit,
         "GPUBLAS_BACKEND= GPUBLAS_THREADS=3 OPENBLAS_NUM_THREADS=1") {
    need_two_cores();
    assert_int_equal(threads_after_a_long_dot(), 3);
}

SCENARIO(a_changed_affinity_binds_our_threads, "GPUBLAS_BACKEND= GPUBLAS_THREADS= OPENBLAS_NUM_THREADS=2") {
    need_two_cores();
    int busy = threads_after_a_long_dot();
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    while (entries_in("/proc/self/task") == busy)
        usleep(10000);
    assert_int_equal(threads_after_a_long_dot(), busy - 1);
}

SCENARIO(a_directed_rounding_mode_keeps_calls_on_the_host) {
    fesetround(FE_DOWNWARD);
    assert_went(multiply(100), "host", "rounding");
    checked_dot(LONG_DOT);
    assert_went(only_counter(), "host", "rounding");
    fesetround(FE_TONEAREST);
    assert_went(multiply(100), "testdevice", "forced");
}

static sigjmp_buf escape;

static void jump_out(int signal) {
    siglongjmp(escape, signal);
}

/* Workers that were left running would write into this. */
__attribute__((noinline)) static void assert_stack_is_left_alone(void) {
    volatile char filler[1 << 16];
    for (int i = 0; i < COUNT_OF(filler); i++)
        filler[i] = 7;
    usleep(3000);
    for (int i = 0; i < COUNT_OF(filler); i++)
        assert_int_equal(filler[i], 7);
}

SCENARIO(a_jump_out_of_a_call, "GPUBLAS_BACKEND= GPUBLAS_THREADS=4") {
    skip_under_sanitizers("the sanitizers replace longjmp");
    const double *zeros = calloc(LONG_DOT, sizeof *zeros);
    double (*ddot)(int64_t, const double *, int64_t, const double *, int64_t) =
        find_function("ddot", CBLAS_COLUMNS, PLAIN);
    threads_after_a_long_dot();
    signal(SIGPROF, jump_out);
    for (volatile int i = 0; i < 20; i++) {
        if (sigsetjmp(escape, true) == 0)
            for (setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 1000}, NULL);;)
                ddot(LONG_DOT, zeros, 1, zeros, 1);
        assert_stack_is_left_alone();
    }
    threads_after_a_long_dot();
}

static void *interrupt_when_held(void *thread) {
    await_hold();
    pthread_kill((pthread_t)thread, SIGUSR1);
    return NULL;
}

SCENARIO(a_jump_out_of_a_call_on_a_device) {
    skip_under_sanitizers("the sanitizers replace longjmp");
    signal(SIGUSR1, jump_out);
    hold(DOWNLOAD);
    pthread_detach(spawn(interrupt_when_held, (intptr_t)pthread_self()));
    if (sigsetjmp(escape, true) == 0)
        multiply(400);
    let_go();
    assert_stack_is_left_alone();
    assert_went(multiply(400), "testdevice", "forced");
}

SCENARIO(the_process_ends_with_its_last_thread, "GPUBLAS_THREADS=4") {
    skip_under_sanitizers("the sanitizers have threads of their own");
    assert_went(multiply(500), "testdevice", "forced");
    pthread_exit(NULL);
}

SCENARIO(a_fork_finds_none_of_our_threads, "GPUBLAS_BACKEND= GPUBLAS_THREADS=4") {
    need_two_cores();
    assert_int_equal(threads_after_a_long_dot(), 4);
    if (in_child())
        _exit(EXIT_SUCCESS);
    assert_int_equal(entries_in("/proc/self/task"), 1);
}

static void exit_now(int signal) {
    (void)signal;
    exit(EXIT_SUCCESS); /* NOLINT(bugprone-signal-handler,cert-sig30-c): programs do */
}

SCENARIO(exit_from_a_signal_handler, "GPUBLAS_BACKEND=host GPUBLAS_REPORT=/dev/null") {
    skip_under_sanitizers("the sanitizers object to such handlers");
    double one = 1, (*ddot)(int64_t, const double *, int64_t, const double *, int64_t) =
                        find_function("ddot", CBLAS_COLUMNS, PLAIN);
    ddot(1, &one, 1, &one, 1);
    for (int i = 0; i < 100; i++)
        if (in_child()) {
            signal(SIGALRM, exit_now);
            for (ualarm(200 + 7 * i, 0);;)
                ddot(1, &one, 1, &one, 1);
        }
}
