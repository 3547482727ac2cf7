/* One call on its way through, and its record afterwards. */
#ifndef GPUBLAS_CONTEXT_H
#define GPUBLAS_CONTEXT_H

#include "host/binding.h"
#include "offload/outcome.h"
#include "route/route.h"

/* The totals of this thread's recorded calls. */
struct recorded {
    double flops, seconds;
};

struct context {
    struct call call;
    struct binding binding;
    struct demand demand;
    struct route route;
    enum outcome outcome; /* of the attempt away from the host, if there was one */
    double start;
    struct recorded before;
};

void context_start_clock(struct context *context);

/* Teaches the model, and updates the counters, the log and the trace. */
void context_record(const struct context *context);

#endif
