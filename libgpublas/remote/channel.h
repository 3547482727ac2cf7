/* The memory that a program shares with a helper process. Each helper serves one device. */
#ifndef GPUBLAS_REMOTE_CHANNEL_H
#define GPUBLAS_REMOTE_CHANNEL_H

#include "base/util.h"
#include "remote/listing.h"

#include <stdatomic.h>

/* A helper starts with the shared memory and one end of a socket. Nothing is sent over the socket: its
 * closing tells each side that the other has gone. */
enum { CHANNEL_DESCRIPTOR = 3, LIFELINE_DESCRIPTOR = 4 };

#define HELPER_FILE "gpublas-helper"

/* The staging ring follows the channel. */
#define RING_OFFSET (2 * MIB)
#define LARGEST_RING (64 * MIB)

enum { BEST_DEVICE = -1 };

/* What the helper is started for. */
struct order {
    char backend[LONGEST_BACKEND_NAME]; /* empty for the first that has a GPU */
    int device;                         /* an index, or BEST_DEVICE for the type and operations */
    gpublas_type type;
    operation_set operations;
    bool warms_up;         /* load kernels now, so that the first call is quick */
    bool avoids_exclusive; /* the program may want such a device for itself */
};

enum helper_stage { HELPER_SEARCHING, HELPER_OPENING, HELPER_READY, HELPER_REFUSED };

/* The program and the helper's idle timer take turns through this. */
enum helper_use { HELPER_UNUSED, HELPER_IN_USE, HELPER_TIDYING, HELPER_GONE };

enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

enum request_kind {
    /* These report through their event. */
    REQUEST_COPY,
    REQUEST_RUN,
    REQUEST_RUN_STEP,
    /* These report through `reply`. */
    REQUEST_ALLOCATE,
    REQUEST_RELEASE,
    REQUEST_GEMM_SCRATCH,
    REQUEST_STEP_SCRATCH,
    REQUEST_FINISH,
};

struct request {
    enum request_kind kind;
    int queue, event;
    union {
        gpublas_copy copy; /* `pinned` is an offset into the ring */
        gpublas_op op;
        gpublas_step step;
        size_t bytes;
        void *memory;
    };
};

/* More than can be outstanding, so the queue never fills. */
enum { REQUESTS = 2 * GPUBLAS_QUEUES * GPUBLAS_EVENTS };

struct channel {
    /* Written by the program before the helper starts. */
    char version[32];
    size_t size;
    int program;
    struct order order;

    /* Written by the helper, each before the stage that it belongs to. */
    _Atomic enum helper_stage stage;
    _Atomic enum answer has_solver; /* whether a plugin with LAPACK's steps could be loaded */
    struct listing listing;
    atomic_int device; /* the one that is being opened, or BEST_DEVICE for none */
    int64_t ring_bytes;
    bool gemm_needs_scratch;
    gpublas_status refusal;
    char cause[LONGEST_CAUSE]; /* of a refusal, or of the last failure */
    char warnings[4096];       /* lines for the program to print */

    _Atomic enum helper_use use;
    atomic_uint uses;         /* grows with each sign that the program still wants the helper */
    atomic_uint memory_frees; /* how often the idle helper has freed all device memory */
    atomic_uint heartbeat;
    atomic_bool may_spin; /* the program leaves the helper a core */

    _Alignas(64) atomic_uint posted, doorbell;
    _Alignas(64) atomic_uint served, progress;
    _Alignas(64) atomic_bool sleeps;
    struct reply {
        gpublas_status status;
        void *memory;
        size_t bytes;
    } reply;
    _Alignas(64) _Atomic gpublas_status events[GPUBLAS_QUEUES][GPUBLAS_EVENTS];
    struct request requests[REQUESTS];
};

#endif
