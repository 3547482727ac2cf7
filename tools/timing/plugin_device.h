/* A plugin's first chosen device, driven directly rather than through BLAS calls. */
#ifndef TOOLS_PLUGIN_DEVICE_H
#define TOOLS_PLUGIN_DEVICE_H

#include "backends/backend.h"
#include "timing/kernel_timing.h"
#include "timing/workload.h"

struct plugin_device {
    struct device *device;
    kernel_bench bench;
    double link_rates[2]; /* bytes a second, up and down; 0 until measured */
};

/* Exits with the cause if it cannot. */
void plugin_device_open(struct plugin_device *opened, const char *name);

/* The time of a gemm on resident data. With `as_floor`, for any routine: the longest of the time that gemm
 * needs for as many flops, and the time on the link in each direction. */
void plugin_device_measure(struct plugin_device *opened, const struct workload *workload, double seconds,
                           bool as_floor, struct measurement *result);

#endif
