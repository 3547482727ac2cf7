/* How an attempt on a device ended. */
#ifndef GPUBLAS_OFFLOAD_OUTCOME_H
#define GPUBLAS_OFFLOAD_OUTCOME_H

#include <stdbool.h>

enum outcome {
    OUTCOME_DONE,
    OUTCOME_REMEDIED, /* a first result failed its check, and a second passed */
    OUTCOME_UNSUPPORTED,
    OUTCOME_NO_MEMORY,
    OUTCOME_FAULT,
    OUTCOME_NOT_FINITE,
    OUTCOME_BADLY_SCALED,
    OUTCOME_SINGULAR,
    OUTCOME_INACCURATE,
};

static inline bool outcome_is_done(enum outcome outcome) {
    return outcome == OUTCOME_DONE || outcome == OUTCOME_REMEDIED;
}

#endif
