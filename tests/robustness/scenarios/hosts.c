/* Programs whose BLAS is not the usual one, or who have none. */
#include "scenario.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>

#define REFERENCE "/usr/lib/*/blas/libblas.so.3"
#define WIDE_OPENBLAS "/usr/lib/*/openblas64-pthread/libopenblas64.so.0"
#define BLIS "/usr/lib/*/blis-pthread/libblis.so.4"
#define FAULTS .may_warn = true

/* To be freed. */
static char *installed(const char *pattern) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) {
        fprintf(stderr, "    %s\n", pattern);
        skip_because("is not installed");
    }
    char *path = strdup(found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void *load(const char *pattern, int scope) {
    char *path = installed(pattern);

    void *library = dlopen(path, RTLD_NOW | scope);
    assert_non_null(library);
    free(path);
    return library;
}

/* Each routine on the host, on the device, and on the host again after a fault. */
static void use_host(const char *name) {
    for (struct variant v = {0}; next_variant(&v);) {
        struct problem problem = problem_random(v.routine, v.type, 50);
        problem.spelling = PLAIN;
        /* BLIS would read the NaN in the diagonal's imaginary parts, and a host's quirks are its own. */
        problem.beta = v.routine == HERK || v.routine == HER2K ? 0 : problem.beta;
        problem_fill(&problem);
        assert_int_equal(gpublas_set_backend("host"), 0);
        gpublas_counter counter = solve(&problem);
        if (!strstr(counter.device, name))
            fail_msg("%s ran on %s, not on %s", counter.routine, counter.device, name);
        assert_int_equal(gpublas_set_backend("testdevice"), 0);
        assert_went(solve(&problem), "testdevice", "forced");
        fail_next(0, 1U << DOWNLOAD, 1, GPUBLAS_FAILED);
        assert_went(solve(&problem), "host", "fault");
        problem_destroy(&problem);
    }
    checked_dot(1000);
    assert_int_equal(lines_saying(""), 1);
}

/* Its CBLAS calls the Fortran routines, and so enters twice; `solve` demands that a call counts once. */
SCENARIO(reference_blas, FAULTS) {
    load(REFERENCE, RTLD_GLOBAL);
    use_host("libblas.so.3");
}

SCENARIO(a_blas_that_was_loaded_privately, FAULTS) {
    load(REFERENCE, RTLD_LOCAL);
    use_host("libblas.so.3");
}

SCENARIO(a_program_keeps_its_own_lapack, "GPUBLAS_BACKEND=host,gesv=testdevice",
         .says = "the host takes over") {
    load("/usr/lib/*/lapack/liblapack.so.3", RTLD_GLOBAL);
    struct system system = system_plain(&routines[ROUTINE_gesv], 'd', 30);
    system_prepare(&system, "testdevice");
    fail_next(0, 1U << DOWNLOAD, 4, GPUBLAS_FAILED);
    system_call(&system);
    assert_went(system_counter(&system), "host", "fault");
    assert_non_null(strstr(system_counter(&system).device, "liblapack"));
    system_assert_right(&system);
    system_destroy(&system);
}

SCENARIO(blis, FAULTS) {
    load(BLIS, RTLD_GLOBAL);
    use_host("libblis");
}

SCENARIO(wide_integers_under_the_plain_names, FAULTS) {
    load(WIDE_OPENBLAS, RTLD_GLOBAL);
    plain_names_are_wide = true;
    use_host("libopenblas64");
    const struct routine *routine = NULL;
    for (char type = 0; system_next_kind(&routine, &type);) {
        struct system system = system_plain(routine, type, 17);
        system_prepare(&system, "testdevice");
        system_call(&system);
        assert_went(system_counter(&system), "testdevice", "forced");
        system_assert_right(&system);
        system_destroy(&system);
    }
}

/* Each library's CBLAS or LAPACK calls come back through our symbols, with that library's integers. */
SCENARIO(two_libraries_with_the_same_names) {
    void *narrow = load(REFERENCE, RTLD_LOCAL), *wide = load(WIDE_OPENBLAS, RTLD_LOCAL);
    void (*sgemm)(int, int, int, int, int, int, float, float *, int, float *, int, float, float *, int) =
        dlsym(narrow, "cblas_sgemm");
    void (*factor)() = dlsym(wide, "sgetrf2_");
    for (int i = 0; i < 4; i++) {
        const char *backend = i < 2 ? "host" : "testdevice";
        float a[] = {4, 2, 2, 3}, square[4];
        int64_t two = 2, pivots[2], info;
        assert_int_equal(gpublas_set_backend(backend), 0);
        gpublas_reset_counters();
        sgemm(102, 111, 111, 2, 2, 2, 1, a, 2, a, 2, 0, square, 2);
        assert_true(square[0] == 20 && square[3] == 13);
        assert_true(i >= 2 || strstr(only_counter().device, "libblas.so.3"));
        gpublas_reset_counters();
        factor(&two, &two, a, &two, pivots, &info);
        assert_true(a[1] == 0.5 && a[3] == 2 && calls_done_by(backend) == 2);
        gpublas_counter counter;
        gpublas_read_counters(&counter, 1);
        assert_true(i >= 2 || strstr(counter.device, "libopenblas64"));
    }
}

/* MKL's verbose mode names each routine that it is called by. */
SCENARIO(mkl, FAULTS) {
    const char *path = getenv("TEST_MKL") ? getenv("TEST_MKL") : "/usr/lib/*/libmkl_rt.so";
    char log[PATH_MAX], line[1024];
    setenv("MKL_THREADING_LAYER", "SEQUENTIAL", true);
    void *mkl = load(path, RTLD_GLOBAL);
    use_host("libmkl_rt");
    snprintf(log, sizeof log, "%s/mkl.log", getenv("scratch"));
    ((int (*)(const char *))dlsym(mkl, "MKL_Verbose_Output_File"))(log);
    ((int (*)(int))dlsym(mkl, "MKL_Verbose"))(1);
    assert_int_equal(gpublas_set_backend("host"), 0);
    for (enum level3 routine = BATCH; routine <= BATCH_STRIDED; routine++) {
        struct problem problem = shaped(routine, 'd', 9, 9, 9);
        assert_went(solve(&problem), "host", "forced");
    }
    int batches = 0;
    for (FILE *in = fopen(log, "r"); in && fgets(line, sizeof line, in);)
        batches += strstr(line, "DGEMM_BATCH") != NULL;
    assert_int_equal(batches, 2);
}

static void run_every_routine(const char *backend, const char *library) {
    for (struct variant v = {0}; next_variant(&v);) {
        struct problem problem = problem_random(v.routine, v.type, 70);
        problem_fill(&problem);
        gpublas_counter counter = solve(&problem);
        assert_string_equal(counter.backend, backend);
        assert_string_equal(counter.device, library);
        problem_destroy(&problem);
    }
    checked_dot(1000);
}

SCENARIO(blis_as_the_cpu_library, "GPUBLAS_BACKEND=openblas GPUBLAS_CPU_LIBRARY=libblis.so.4") {
    free(installed(BLIS));
    run_every_routine("openblas", "libblis.so.4");
}

static void *call_both_types(void *unused) {
    for (int i = 0; i < 10; i++) {
        struct problem problem = shaped(GEMM, "ds"[i % 2], 3, 3, 3);
        problem_call(&problem);
        problem_destroy(&problem);
    }
    return unused;
}

/* Once loaded for one routine, it must not pass for the program's own library for the next. */
SCENARIO(a_cpu_library_without_locks_gets_one_caller_at_a_time, "GPUBLAS_BACKEND=") {
    char path[PATH_MAX];
    pthread_t threads[4];
    snprintf(path, sizeof path, "%s/tests/robustness/.libs/serial_blas.so", getenv("build"));
    setenv("GPUBLAS_CPU_LIBRARY", path, true);
    for (int i = 0; i < COUNT_OF(threads); i++)
        threads[i] = spawn(call_both_types, 0);
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    void *library = load(path, RTLD_LOCAL);
    assert_int_equal(*(atomic_int *)dlsym(library, "serial_calls"), 40);
    assert_int_equal(*(atomic_int *)dlsym(library, "serial_overlaps"), 0);
}

SCENARIO(gpublas_as_its_own_cpu_library, "GPUBLAS_BACKEND=host GPUBLAS_CPU_LIBRARY=libgpublas.so.0",
         .says = "has no dgemm_ other than gpublas's own") {
    run_every_routine("host", "CPU");
}

SCENARIO(no_blas_at_all, "GPUBLAS_BACKEND=host GPUBLAS_CPU_LIBRARY=/nowhere/libblas.so",
         .says = "/nowhere/libblas.so: cannot open") {
    run_every_routine("host", "CPU");
}

SCENARIO(a_named_cpu_library_that_is_missing,
         "GPUBLAS_BACKEND=openblas GPUBLAS_CPU_LIBRARY=/nowhere/libblas.so",
         .says = "/nowhere/libblas.so: cannot open") {
    assert_went(multiply(9), "host", "unavailable");
    assert_went(multiply(9), "host", "unavailable");
}
