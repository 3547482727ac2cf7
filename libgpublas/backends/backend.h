/* Plugins and their devices. */
#ifndef GPUBLAS_BACKENDS_BACKEND_H
#define GPUBLAS_BACKENDS_BACKEND_H

#include "base/lock.h"
#include "remote/helper.h"

/* Whether a call can have a device. */
enum availability {
    AVAILABLE,
    NOT_STARTED,
    STARTING,
    NO_GPU,     /* under auto */
    CANNOT_RUN, /* a named backend */
    LACKS_ROUTINE,
    LACKS_MEMORY,    /* to start in */
    LEFT_TO_PROGRAM, /* an exclusive device */
    HAS_FAILED,
};

/* How attempts to start a helper have gone. */
struct attempts {
    int failures, refusals;
    enum availability last; /* what the last unsuccessful one means for calls until the next */
    double ended_at, next_at;
};

enum device_state { DEVICE_CLOSED, DEVICE_STARTING, DEVICE_OPEN, DEVICE_RETIRED };

/* A device's memory: the arena for operands, and scratch memory for each compute queue. */
enum { ARENA, FIRST_SCRATCH, BUFFERS = FIRST_SCRATCH + 2 };

struct buffer {
    void *memory;
    int64_t bytes;
};

struct device {
    struct backend *backend;
    int index;
    struct listed_device listed;
    _Atomic enum device_state state;
    _Atomic int64_t booked_microseconds; /* the estimates of the calls that hold it or wait for it */

    struct lock lock; /* guards the rest */
    struct helper helper;
    struct attempts attempts;
    const gpublas_plugin_table *plugin; /* the helper's proxy, or the plugin itself in this process */
    gpublas_device *handle;
    char *ring;
    int64_t ring_bytes;
    struct buffer buffers[BUFFERS];
    int64_t next_arena_bytes; /* what the last LAPACK call would have liked */
    unsigned memory_frees;    /* the helper's count when the buffers were allocated */
    unsigned warned;          /* a bit for each status that has had its line */
};

struct device_list {
    atomic_int count; /* those chosen for this process; 0 until they are listed */
    struct device devices[MOST_DEVICES];
};

/* The first helper of a backend, or of `auto`, which lists the devices before it opens one. */
struct search {
    struct lock lock;
    struct helper helper;
    struct attempts attempts;
    struct backend *_Atomic found;
    atomic_bool found_none;
    _Atomic enum answer has_solver;
};

struct backend {
    char name[LONGEST_BACKEND_NAME];
    char *path; /* NULL for one of our plugins that is not installed */
    bool may_locate;
    atomic_bool is_cpu_library;
    const gpublas_plugin_table *_Atomic plugin; /* once it is loaded into this process */
    gpublas_plugin_table table;
    atomic_bool unavailable; /* for good */
    char cause[LONGEST_CAUSE];
    atomic_bool cause_was_told;
    struct search search;
    struct device_list served, local; /* by helpers, and in this process */
};

#endif
