/* Searching a plugin's gemm parameters on one device. */
#ifndef TOOLS_SEARCH_H
#define TOOLS_SEARCH_H

#include "timing/plugin_device.h"

struct finding {
    int64_t size; /* of the matrices timed; 0 if the type could not be run */
    int tried, wrong;
    double default_flops, best_flops;
    char parameters[256]; /* empty if none beat the default */
};

/* Takes about `seconds`. */
struct finding search_parameters(const struct plugin_device *opened, gpublas_type type, double seconds);

#endif
