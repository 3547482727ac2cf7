/* The helper process is invisible, and its failure costs only time. */
#include "scenario.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

static int start_helper(void) {
    assert_went(multiply(100), "testdevice", "forced");
    return device(0)->process;
}

static void fail_the_test(int signal) {
    _exit(signal);
}

SCENARIO(the_helper_shares_nothing_with_the_program) {
    int ends[2];
    char path[64], target[64] = "";
    signal(SIGCHLD, fail_the_test);
    assert_int_equal(pipe(ends), 0);
    int helper = start_helper();
    assert_false(device_is_loaded());
    assert_int_equal(getsid(helper), helper);
    assert_true(wait(NULL) == -1 && errno == ECHILD);
    close(ends[1]);
    assert_int_equal(read(ends[0], target, 1), 0);
    for (int file = 0; file < 3; file++) {
        snprintf(path, sizeof path, "/proc/%d/fd/%d", helper, file);
        assert_true(readlink(path, target, sizeof target - 1) > 0);
        assert_string_equal(target, "/dev/null");
    }
    snprintf(path, sizeof path, "/proc/%d/fd", helper);
    assert_int_equal(entries_in(path), 4);
}

SCENARIO(the_helper_ends_with_a_program_that_is_killed) {
    pid_t program = fork();
    if (program == 0) {
        start_helper();
        /* A child that keeps all descriptors, and runs no fork handler. */
        if (_Fork() == 0)
            sleep(3), _exit(0);
        raise(SIGKILL);
    }
    waitpid(program, NULL, 0);
    await_end_of(device(0)->process);
}

SCENARIO(the_helper_has_the_environment_of_its_start, "GPUBLAS_BACKEND=", EAGER_PROFILE) {
    multiply(8);
    setenv("TEST_DEVICE_NAME", "Chosen later", true);
    assert_string_equal(multiply(200).device, "Chosen later");
}

SCENARIO(an_idle_helper_frees_its_memory_and_then_leaves, .profile = "[host]\ndevice_idle_ms = 30\n") {
    int helper = start_helper();
    while (device(0)->live_buffers > 0)
        usleep(1000);
    start_helper();
    await_end_of(helper);
    assert_int_not_equal(start_helper(), helper);
}

SCENARIO(a_helper_that_is_killed_between_calls_is_replaced, .says = "killed or has crashed") {
    int helper = start_helper();
    kill(helper, SIGKILL);
    await_end_of(helper);
    multiply(100);
    assert_int_not_equal(start_helper(), helper);
}

SCENARIO(a_helper_that_hangs_is_ended, .says = "has hung") {
    int helper = start_helper();
    fail_next(0, 1U << RUN, 1, STOPPED);
    assert_went(multiply(100), "host", "fault");
    await_end_of(helper);
    start_helper();
}

SCENARIO(helpers_that_keep_failing_are_given_up, .may_warn = true) {
    for (int i = 0; i < 8; i++) {
        fail_next(0, 1U << WAIT, 1, i % 2 ? KILLED : GPUBLAS_LOST);
        assert_went(multiply(50), "host", "fault");
    }
    assert_int_equal(device(0)->actions[OPEN], 4);
    assert_int_equal(lines_saying("for good"), 1);
    assert_int_equal(lines_saying(""), 2);
}

SCENARIO(a_program_that_closes_every_descriptor, .says = "has closed the descriptor") {
    int helper = start_helper();
    closefrom(STDERR_FILENO + 1);
    int reused[8];
    for (int i = 0; i < COUNT_OF(reused); i++)
        reused[i] = open("/dev/null", O_RDONLY);
    multiply(100);
    await_end_of(helper);
    start_helper();
    for (int i = 0; i < COUNT_OF(reused); i++)
        assert_int_equal(close(reused[i]), 0);
}

SCENARIO(a_program_without_standard_input_and_output) {
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    start_helper();
    assert_int_equal(open("/dev/null", O_RDONLY), STDIN_FILENO);
}

SCENARIO(a_helper_that_cannot_start, .profile = "", .says = "Too many open files") {
    struct rlimit before;
    skip_under_sanitizers("the sanitizers need descriptors");
    assert_int_equal(gpublas_set_backend("openblas"), 0);
    multiply(8);
    assert_int_equal(gpublas_set_backend(NULL), 0);
    getrlimit(RLIMIT_NOFILE, &before);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, before.rlim_max});
    assert_went(multiply(100), "host", "fault");
    setrlimit(RLIMIT_NOFILE, &before);
    start_helper();
}

SCENARIO(sixteen_workers_on_a_device_with_room_for_three, .may_warn = true) {
    enum { WORKERS = 16, ON_HOST = 7 };
    int on_host = 0, status;
    device(0)->most_opens = 3;
    for (int i = 0; i < WORKERS; i++)
        if (fork() == 0) {
            multiply(100);
            _exit(strcmp(multiply(100).reason, "memory") == 0 ? ON_HOST : EXIT_SUCCESS);
        }
    for (int i = 0; i < WORKERS; i++) {
        assert_true(wait(&status) > 0 && WIFEXITED(status));
        on_host += WEXITSTATUS(status) == ON_HOST;
    }
    assert_int_equal(on_host, WORKERS - 3);
}

SCENARIO(auto_uses_a_gpu_beside_the_programs_own_cuda, "GPUBLAS_BACKEND=", EAGER_PROFILE) {
    load_cuda();
    assert_went(multiply(200), "testdevice", "faster");
    assert_false(device_is_loaded());
}

SCENARIO(auto_gives_up_an_exclusive_gpu_when_the_program_loads_cuda,
         "GPUBLAS_BACKEND= TEST_DEVICE_EXCLUSIVE=1 GPUBLAS_MIN_SIZE=1") {
    assert_went(multiply(20), "testdevice", "min_size");
    load_cuda();
    await_end_of(device(0)->process);
    assert_went(multiply(20), "host", "exclusive");
    assert_int_equal(device(0)->actions[OPEN], 1);
}

SCENARIO(auto_never_opens_an_exclusive_gpu_beside_cuda,
         "GPUBLAS_BACKEND= TEST_DEVICE_EXCLUSIVE=1 GPUBLAS_MIN_SIZE=1") {
    load_cuda();
    assert_went(multiply(20), "host", "exclusive");
    assert_int_equal(device(0)->actions[OPEN], 0);
}

/* This scenario's helpers are the processes whose environment names its control file. */
static void *kill_helpers_after(void *microseconds) {
    glob_t found;
    usleep((useconds_t)(intptr_t)microseconds);
    const char *mark = getenv("TEST_DEVICE_CONTROL");
    assert_int_equal(glob("/proc/[0-9]*/environ", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        static char text[1 << 16];
        int file = open(found.gl_pathv[i], O_RDONLY);
        ssize_t length = file < 0 ? 0 : read(file, text, sizeof text);
        if (length > 0 && mark && memmem(text, length, mark, strlen(mark)))
            kill((pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10), SIGKILL);
        if (file >= 0)
            close(file);
    }
    globfree(&found);
    return NULL;
}

/* Each trial has a fresh process, and every other one is hit while its helper starts. */
SCENARIO(an_opencl_helper_is_killed_at_any_moment, "GPUBLAS_BACKEND=opencl", .may_warn = true) {
    skip_under_sanitizers("the installed drivers would be loaded");
    struct problem problem = shaped(GEMM, 'd', 500, 500, 500);
    if (strcmp(solve(&problem).reason, "unavailable") == 0)
        skip_because("the opencl plugin cannot run here");
    for (intptr_t trial = 0; trial < 12; trial++)
        if (in_child()) {
            if (trial % 2)
                assert_went(solve(&problem), "opencl", "forced");
            pthread_t killer = spawn(kill_helpers_after, 3000 + 2500 * trial);
            while (pthread_tryjoin_np(killer, NULL) != 0)
                solve(&problem);
            /* This one may be the first to notice. */
            solve(&problem);
            assert_went(solve(&problem), "opencl", "forced");
            _exit(EXIT_SUCCESS);
        }
    assert_true(lines_saying("killed or has crashed") >= 6);
    problem_destroy(&problem);
}
