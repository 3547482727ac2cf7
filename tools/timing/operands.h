/* A workload's arrays, in ordinary memory, and its call through a library's public symbols. */
#ifndef GPUBLAS_TOOLS_TIMING_OPERANDS_H
#define GPUBLAS_TOOLS_TIMING_OPERANDS_H

#include "timing/workload.h"

struct operands {
    const struct workload *workload;
    struct problem problem; /* of level 3 or a batch; for vectors, only its matrices */
    struct invocation invocation;
    struct system system;
    void *vector_function;
    double dot;
};

/* False if the library lacks the routine. */
bool operands_create(struct operands *operands, const struct workload *workload, void *library);
void operands_destroy(struct operands *operands);

/* Whether `operands_reset` is needed between calls. */
bool operands_change(const struct operands *operands);
void operands_reset(const struct operands *operands);
void operands_call(struct operands *operands);

/* NULL if the result of the last call is right, or else what is wrong. */
const char *operands_fault(const struct operands *operands);

#endif
