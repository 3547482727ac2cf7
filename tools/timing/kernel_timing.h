/* Times a plugin's gemm on data that is already on the device. */
#ifndef TOOLS_KERNEL_TIMING_H
#define TOOLS_KERNEL_TIMING_H

#include <gpublas/plugin.h>

/* An open, idle device, and its pinned memory: at least 16 bytes, and a few MiB for speed. */
typedef struct {
    const gpublas_plugin_table *plugin;
    gpublas_device *device;
    void *pinned;
    size_t pinned_size;
    bool is_cpu; /* waiting then sleeps, to leave the cores to the device */
} kernel_bench;

typedef struct {
    gpublas_type type;
    char transa, transb; /* upper case, and never 'C' for real types */
    int64_t m, n, k, batch;
} kernel_shape;

/* Random operands on the device, which serve any number of timings. */
typedef struct {
    kernel_bench bench;
    gpublas_op op;
} kernel_problem;

typedef struct {
    double seconds; /* the median for one gemm, from submission to completion */
    bool is_right;  /* whether sampled results agree with long double arithmetic */
} kernel_timing;

/* After a failure the plugin's `error` has the cause, and there is nothing to release. */
gpublas_status kernel_problem_create(const kernel_bench *bench, const kernel_shape *shape,
                                     kernel_problem *problem);
void kernel_problem_release(const kernel_problem *problem);

/* Runs once to compile and check, then repeats for about `budget` seconds, and at least once. */
gpublas_status kernel_problem_time(const kernel_problem *problem, double budget, kernel_timing *timing);

/* The three above in one call. */
gpublas_status kernel_time(const kernel_bench *bench, const kernel_shape *shape, double budget,
                           kernel_timing *timing);

double kernel_flops(const kernel_shape *shape);

#endif
