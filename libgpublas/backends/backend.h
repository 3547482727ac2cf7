/* Plugins and their devices. */
#ifndef GPUBLAS_BACKENDS_BACKEND_H
#define GPUBLAS_BACKENDS_BACKEND_H

#include "base/options.h"

#include <gpublas/plugin.h>
#include <pthread.h>
#include <stdatomic.h>

enum { LONGEST_CAUSE = 512, LONGEST_BACKEND_NAME = 32 };

enum device_state { DEVICE_CLOSED, DEVICE_OPEN, DEVICE_RETIRED };

struct device {
    struct backend *backend;
    int index;
    gpublas_device_info info;
    _Atomic enum device_state state;
    _Atomic int64_t booked_microseconds; /* the estimates of the calls that hold it or wait for it */

    pthread_mutex_t lock; /* guards the rest */
    gpublas_device *handle;
    char *pinned;
    int64_t pinned_bytes;
    void *arena;
    int64_t arena_bytes;
    unsigned warned; /* a bit for each status that has had its line */
};

struct backend {
    char name[LONGEST_BACKEND_NAME];
    char *path; /* NULL for one of our plugins that is not installed */
    const gpublas_plugin_table *_Atomic plugin;
    atomic_bool unavailable; /* for good */
    char cause[LONGEST_CAUSE];
    atomic_bool cause_was_told;
    atomic_bool lapack_started;
    atomic_int device_count; /* those chosen for this process; 0 until they are listed */
    struct device devices[MOST_DEVICES];
};

#endif
