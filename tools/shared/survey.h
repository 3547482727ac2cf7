/* What each plugin finds on this machine. */
#ifndef TOOLS_SURVEY_H
#define TOOLS_SURVEY_H

#include "backends/backend.h"

struct survey {
    const struct backend *backend;
    char cause[LONGEST_CAUSE]; /* empty if the plugin can run */
    char library[128];         /* a CPU plugin's */
    bool has_lapack;
    int device_count;
    struct surveyed_device {
        gpublas_device_info info;
        bool chosen; /* by GPUBLAS_DEVICE, or by default */
    } devices[MOST_DEVICES];
    /* For n x n x n gemm under auto, or 0 for never: from where a running device is used, and one call starts
     * it. */
    int64_t offload_size[GPUBLAS_TYPES], start_size[GPUBLAS_TYPES];
};

/* Leaves no driver in this process. */
struct survey survey_of(struct backend *backend);

/* What to do about a cause that does not say so itself, or NULL. */
const char *survey_remedy(const struct survey *survey);

#endif
