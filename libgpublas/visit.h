/* One call on its way through, and its record afterwards. */
#ifndef GPUBLAS_VISIT_H
#define GPUBLAS_VISIT_H

#include "host/binding.h"
#include "route/route.h"

struct visit {
    struct call call;
    const struct binding *binding;
    struct route route;
    double flops, start;
};

/* Teaches the model, and updates the counters, the log and the trace. */
void visit_record(const struct visit *visit);

#endif
