/* What routing needs to know of a call. Its family says. */
#ifndef GPUBLAS_ROUTE_DEMAND_H
#define GPUBLAS_ROUTE_DEMAND_H

#include "call/work.h"

struct demand {
    struct work work;
    operation_set operations; /* that a device must run; none if no device can take the call */
    double fewest_flops;      /* below which `auto` leaves it to the host without a thought */
    double threads_seconds;   /* a guess for our worker threads; 0 if they cannot take the call */
    double host_seconds;      /* a guess for the host, where the work alone would mislead; else 0 */
    bool prefers_threads;     /* under `auto`, whatever the timings */
    bool has_free_signs;      /* the host's result and a device's may differ by more than rounding */
    bool needs_host;
};

#endif
