/* A call to measure, as the user describes it: dgemm:4096 or ssyrk:2000x500:uplo=U,beta=1. */
#ifndef TOOLS_WORKLOAD_H
#define TOOLS_WORKLOAD_H

#include "call/op.h"
#include "problems/system.h"

struct workload {
    const char *text;
    const struct routine *routine;
    struct system system; /* of a LAPACK routine, without arrays */
    gpublas_op op;        /* without matrices; for LAPACK, only its type and sizes count */
    int64_t padding;      /* added to each leading dimension */
    int64_t groups;       /* of gemm_batch; each has a smaller m than the one before */
    bool fresh;           /* the output's pages are untouched before each call */
};

/* Exits with the cause if the text is bad. */
struct workload workload_parse(const char *text);

/* The flops and the least traffic of all the workload's groups. */
struct work workload_work(const struct workload *workload);

enum verdict { VERDICT_FAILED, VERDICT_MISSING, VERDICT_WRONG, VERDICT_RIGHT };

struct measurement {
    enum verdict verdict;
    double seconds; /* the median */
    char backend[32], reason[32], device[256];
};

#endif
