/* Why a call went where it did. */
#ifndef GPUBLAS_REPORT_REASON_H
#define GPUBLAS_REPORT_REASON_H

enum reason {
    REASON_NONE,
    REASON_FORCED,
    REASON_MIN_SIZE,
    REASON_FASTER,
    REASON_TRIAL,
    REASON_RESIDENT,
    REASON_SMALL,
    REASON_TRIVIAL,
    REASON_NOT_STARTED,
    REASON_STARTING,
    REASON_NO_GPU,
    REASON_BUSY,
    REASON_CUDA_UNSTARTED,
    REASON_UNAVAILABLE,
    REASON_UNSUPPORTED,
    REASON_FORKED,
    REASON_LOADER,
    REASON_EXITING,
    REASON_FAULT,
    REASON_MEMORY,
    REASON_NOT_FINITE,
    REASON_SINGULAR,
    REASONS
};

struct reason_text {
    const char *name, *meaning;
};

extern const struct reason_text reasons[REASONS];

#endif
