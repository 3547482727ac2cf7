/* A family is a kind of routine. It knows its members' work and how to run them, so that dispatch and routing
 * need not. */
#ifndef GPUBLAS_FAMILY_H
#define GPUBLAS_FAMILY_H

#include "context.h"

/* From `check`: the call is valid or not, as the host will say. */
enum { LEFT_TO_HOST = -1 };

struct family {
    /* The small-call limit under `auto`, in the measure of the row's size. */
    uint64_t (*small_limit)(gpublas_type type);
    bool may_use_device;
    /* 0, the position of the first bad argument, or LEFT_TO_HOST. */
    int (*check)(const struct context *context);
    struct demand (*demand)(const struct context *context);
    /* Runs the call where it is routed. Returns false if it is left for the host's own function. */
    bool (*run)(struct context *context);
    /* Called once the call is complete, whoever did it. */
    void (*conclude)(const struct context *context);
};

extern const struct family level3_family, batch_family, dot_family, copy_family, lapack_family;

/* No device is quicker than a core below a gemm of about order 100. Shorter calls from many threads would
 * also queue for the model's lock. */
enum { SMALL_VOLUME = 1 << 20 };

static inline uint64_t small_volume(gpublas_type type) {
    (void)type;
    return SMALL_VOLUME;
}

static inline void nothing_to_conclude(const struct context *context) {
    (void)context;
}

#endif
