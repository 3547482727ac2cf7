/* Routing a call: gathers the facts, has the decision made, and starts devices where it says so. */
#ifndef GPUBLAS_ROUTE_ROUTE_H
#define GPUBLAS_ROUTE_ROUTE_H

#include "call/call.h"
#include "host/blas.h"
#include "route/decide.h"
#include "route/devices.h"

struct route {
    enum target target;
    enum reason reason;
    bool teaches;
    bool depends_on_timing; /* another run of the program may choose otherwise */
    struct blas *library;   /* on the host: a CPU plugin's, in place of the program's own */
    struct device_set devices;
    struct forecast forecast;
    double waited; /* for a device to start */
};

/* Calls of a smaller size stay on the host under the present rules. `usual` is the limit under `auto`. */
uint64_t route_small_limit(const struct routine *routine, gpublas_type type, uint64_t usual,
                           bool may_use_device);

/* The loaded plugin to ask whether a call's operands are in device memory, or NULL. */
struct backend *route_locator(const struct call *call);

void route_choose(struct route *route, const struct call *call, const struct demand *demand, bool is_small,
                  struct blas *host);

/* Tells the model how long the call took. */
void route_learn(const struct route *route, double seconds);

#endif
