/* A workload's arrays, in ordinary memory, and its call through a library's public symbols. */
#ifndef TOOLS_OPERANDS_H
#define TOOLS_OPERANDS_H

#include "call/op.h"
#include "workload.h"

struct operands {
    const struct workload *workload;
    gpublas_op op;
    int64_t bytes[OPERANDS];
    /* The arrays that a call overwrites and also reads, as each call finds them; else NULL. */
    void *initial[OPERANDS];
    void *factored;           /* the matrix whose factors the call is given, if it is given any */
    void *vector;             /* pivots, tau or eigenvalues */
    void *at[ARGUMENT_KINDS]; /* the Fortran arguments */
    void *function;
    bool loops; /* the library has no batches, so `function` is its gemm */
    double dot;
};

/* False if the library lacks the routine. */
bool operands_create(struct operands *operands, const struct workload *workload, void *library);
void operands_destroy(struct operands *operands);

/* Whether `operands_reset` is needed between calls. */
bool operands_change(const struct operands *operands);
void operands_reset(const struct operands *operands);
void operands_call(struct operands *operands);

/* Checks sampled results of the last call against long double arithmetic. */
bool operands_are_right(const struct operands *operands);

#endif
