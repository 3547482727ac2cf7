#include "scenario.h"

#include <dirent.h>
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

void skip_because(const char *reason) {
    fprintf(stderr, "    %s\n", reason);
    _exit(EXIT_SKIPPED);
}

void skip_under_sanitizers(const char *reason) {
    if (dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path"))
        skip_because(reason);
}

void *load_from_build(const char *file) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/robustness/%s", getenv("build"), file);
    void *library = dlopen(path, RTLD_NOW);
    assert_non_null(library);
    return library;
}

static void *open_plugin(int flags) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/testdevice.so", getenv("GPUBLAS_PLUGIN_PATH"));
    return dlopen(path, RTLD_NOW | flags);
}

void load_cuda(void) {
    load_from_build("cuda_driver/.libs/libcuda.so.1");
}

void *plugin_function(const char *name) {
    void *function = dlsym(open_plugin(0), name);
    assert_non_null(function);
    return function;
}

static struct test_device *control;

void rig_create(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/control-XXXXXX", getenv("scratch"));
    int file = mkstemp(path);
    assert_int_equal(ftruncate(file, sizeof *control), 0);
    control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    setenv("TEST_DEVICE_CONTROL", path, true);
}

struct test_device *rig(void) {
    return control;
}

/* An orphan may stay a zombie for a while, which has no memory. */
void await_end_of(int process) {
    char path[64], target[8];
    snprintf(path, sizeof path, "/proc/%d/exe", process);
    assert_true(process > 0 && process != getpid());
    while (readlink(path, target, sizeof target) > 0)
        usleep(1000);
}

struct device_control *device(int index) {
    return &rig()->devices[index];
}

bool device_is_loaded(void) {
    return open_plugin(RTLD_NOLOAD);
}

void fail_next(int index, unsigned actions, int countdown, int status) {
    device(index)->countdown = countdown;
    device(index)->status = status;
    device(index)->failing = actions;
}

void hold(enum action action) {
    device(0)->is_held = false;
    device(0)->held = 1U << action;
}

void await_hold(void) {
    while (!device(0)->is_held)
        usleep(200);
}

void let_go(void) {
    device(0)->held = 0;
}

static void *let_go_after_a_pause(void *unused) {
    usleep(100000);
    let_go();
    return unused;
}

void let_go_soon(void) {
    pthread_detach(spawn(let_go_after_a_pause, 0));
}

struct problem shaped(enum level3 routine, char type, int64_t m, int64_t n, int64_t k) {
    struct problem problem = {
        routine,      type,        FORTRAN, PLAIN, false, 'L', 'L',
        'N',          'N',         'N',     m,     n,     k,   .batch = routine >= BATCH ? 6 : 1,
        .alpha = 1.5, .beta = -0.5};
    problem_fill(&problem);
    return problem;
}

gpublas_counter solve(const struct problem *problem) {
    gpublas_reset_counters();
    problem_call(problem);
    problem_assert_right(problem);
    problem_restore_output(problem);
    return only_counter();
}

gpublas_counter multiply(int64_t order) {
    gpublas_reset_counters();
    multiply_uncounted((void *)order);
    return only_counter();
}

void *multiply_uncounted(void *order) {
    struct problem problem = shaped(GEMM, 'd', (intptr_t)order, (intptr_t)order, (intptr_t)order);
    problem_call(&problem);
    problem_assert_right(&problem);
    problem_destroy(&problem);
    return NULL;
}

void multiply_until_done_by(const char *backend) {
    while (strcmp(multiply(600).backend, backend) != 0)
        ;
}

int64_t calls_done_by(const char *backend) {
    gpublas_counter counters[512];
    int64_t calls = 0;
    size_t count = gpublas_read_counters(counters, COUNT_OF(counters));
    assert_true(count <= COUNT_OF(counters));
    for (size_t i = 0; i < count; i++)
        calls += strcmp(counters[i].backend, backend) == 0 ? counters[i].count : 0;
    return calls;
}

double checked_dot(int64_t length) {
    double *x = malloc((length + 1) * sizeof *x), wanted = 0;
    random_seed(length);
    for (int64_t i = 0; i <= length; i++)
        x[i] = random_real();
    for (int64_t i = 0; i < length; i++)
        wanted += x[i] * x[i + 1];
    double (*ddot)(int64_t, const double *, int64_t, const double *, int64_t) =
        find_function("ddot", CBLAS_COLUMNS, PLAIN);
    gpublas_reset_counters();
    double got = ddot(length, x, 1, x + 1, 1);
    assert_true(fabs(got - wanted) <= 1e-13 * (double)length);
    free(x);
    return got;
}

bool next_variant(struct variant *variant) {
    static const char types[] = "sdcz";
    variant->routine += variant->type == 'z';
    variant->type = types[variant->type ? (strchr(types, variant->type) - types + 1) % 4 : 0];
    return variant->routine < ROUTINES &&
           (routine_has_type(variant->routine, variant->type) || next_variant(variant));
}

pthread_t spawn(void *(*run)(void *), intptr_t argument) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run, (void *)argument), 0);
    return thread;
}

bool in_child(void) {
    int status;
    pid_t child = fork();
    if (child == 0)
        return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    return false;
}

int entries_in(const char *folder) {
    DIR *listing = opendir(folder);
    int count = 0;
    assert_non_null(listing);
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

int64_t status_number(const char *path, const char *field, int base) {
    FILE *in = fopen(path, "r");
    char line[256] = "";
    assert_non_null(in);
    while (strncmp(line, field, strlen(field)) != 0)
        assert_non_null(fgets(line, sizeof line, in));
    fclose(in);
    return (int64_t)strtoull(line + strlen(field) + 1, NULL, base);
}

int threads_named(const char *name) {
    glob_t tasks;
    int count = 0;
    assert_int_equal(glob("/proc/self/task/*/comm", 0, NULL, &tasks), 0);
    for (size_t i = 0; i < tasks.gl_pathc; i++) {
        char found[32] = "";
        FILE *in = fopen(tasks.gl_pathv[i], "r");
        count += in && fscanf(in, "%31s", found) == 1 && strcmp(found, name) == 0;
        if (in)
            fclose(in);
    }
    globfree(&tasks);
    return count;
}
