/* What a plugin has found, in a form that can pass between processes. */
#ifndef GPUBLAS_REMOTE_LISTING_H
#define GPUBLAS_REMOTE_LISTING_H

#include "base/options.h"
#include "call/work.h"

enum { LONGEST_CAUSE = 512, LONGEST_BACKEND_NAME = 32 };

struct listed_device {
    gpublas_device_info info; /* with the profile's rates */
    operation_set operations[GPUBLAS_TYPES];
};

struct listing {
    char backend[LONGEST_BACKEND_NAME];
    bool is_cpu_library;
    int count;
    struct listed_device devices[MOST_DEVICES];
    int chosen_count, chosen[MOST_DEVICES]; /* the indices of those that this program may use */
};

static inline bool listed_device_runs(const struct listed_device *device, gpublas_type type,
                                      operation_set operations) {
    return device->operations[type] && !(operations & ~device->operations[type]);
}

#endif
