/* What a small call costs through gpublas, beside the same call made straight to the host BLAS.
 *
 *   small_call [LIBRARY]      (default: libopenblas.so.0)
 *
 * The two alternate in one process, and each figure is the best of many short runs. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CALLS = 20000, RUNS = 300 };

static const double a[16] = {1}, one = 1, zero = 0;
static const int four = 4;
static double c[16];

static void call_cblas_dgemm(void *function) {
    void (*dgemm)(int, int, int, int, int, int, double, const double *, int, const double *, int, double,
                  double *, int) = function;
    for (int i = 0; i < CALLS; i++)
        dgemm(102, 111, 111, 4, 4, 4, 1, a, 4, a, 4, 0, c, 4);
}

static void call_dgemm(void *function) {
    for (int i = 0; i < CALLS; i++)
        ((void (*)())function)("N", "N", &four, &four, &four, &one, a, &four, a, &four, &zero, c, &four,
                               (size_t)1, (size_t)1);
}

static void call_cblas_ddot(void *function) {
    double (*ddot)(int, const double *, int, const double *, int) = function;
    for (int i = 0; i < CALLS; i++)
        ddot(4, a, 1, a, 1);
}

static void call_ddot(void *function) {
    for (int i = 0; i < CALLS; i++)
        ((double (*)())function)(&four, a, &four, a, &four);
}

static void call_dcopy(void *function) {
    static const int unit = 1;
    for (int i = 0; i < CALLS; i++)
        ((void (*)())function)(&four, a, &four, c, &unit);
}

static double nanoseconds_a_call(void (*call)(void *), void *function) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    call(function);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec)) / CALLS;
}

int main(int argc, char **argv) {
    static const struct {
        const char *symbol;
        void (*call)(void *);
    } routines[] = {{"cblas_dgemm", call_cblas_dgemm},
                    {"dgemm_", call_dgemm},
                    {"cblas_ddot", call_cblas_ddot},
                    {"ddot_", call_ddot},
                    {"dcopy_", call_dcopy}};
    void *host = dlopen(argc > 1 ? argv[1] : "libopenblas.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!host || !dlsym(RTLD_DEFAULT, "gpublas_version")) {
        fprintf(stderr, "%s\n", host ? "run this under gpublas run" : dlerror());
        return EXIT_FAILURE;
    }
    printf("%-12s %10s %10s %10s\n", "ns a call", "direct", "gpublas", "added");
    for (size_t r = 0; r < sizeof routines / sizeof *routines; r++) {
        void *functions[] = {dlsym(host, routines[r].symbol), dlsym(RTLD_DEFAULT, routines[r].symbol)};
        double best[] = {1e9, 1e9};
        for (int run = 0; run < 2 * RUNS; run++) {
            double time = nanoseconds_a_call(routines[r].call, functions[run % 2]);
            best[run % 2] = time < best[run % 2] ? time : best[run % 2];
        }
        printf("%-12s %10.2f %10.2f %10.2f\n", routines[r].symbol, best[0], best[1], best[1] - best[0]);
    }
    return EXIT_SUCCESS;
}
