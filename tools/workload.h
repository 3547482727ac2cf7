/* A call to measure, as the user describes it: dgemm:4096 or ssyrk:2000x500:uplo=U,beta=1. */
#ifndef TOOLS_WORKLOAD_H
#define TOOLS_WORKLOAD_H

#include "call/op.h"
#include "call/signature.h"

struct workload {
    const char *text;
    const struct signature *signature;
    gpublas_op op;   /* without matrices */
    int64_t padding; /* added to each leading dimension */
    int64_t groups;  /* of gemm_batch; each has a smaller m than the one before */
    bool fresh;      /* the output's pages are untouched before each call */
};

/* Exits with the cause if the text is bad. */
struct workload workload_parse(const char *text);

/* One group of a batch, or the only one. */
gpublas_op workload_group(const struct workload *workload, int64_t group);

/* The flops and the least traffic of all the workload's groups. */
struct work workload_work(const struct workload *workload);

enum outcome { OUTCOME_FAILED, OUTCOME_MISSING, OUTCOME_WRONG, OUTCOME_RIGHT };

struct measurement {
    enum outcome outcome;
    double seconds; /* the median */
    char backend[32], reason[32], device[256];
};

#endif
