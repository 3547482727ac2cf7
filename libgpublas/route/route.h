/* Where a call goes. */
#ifndef GPUBLAS_ROUTE_ROUTE_H
#define GPUBLAS_ROUTE_ROUTE_H

#include "route/devices.h"
#include "route/model.h"

struct route {
    enum side side;
    enum reason reason;
    struct blas *library; /* on the host's side: a CPU plugin's, in place of the program's own */
    struct crew crew;
    struct forecast forecast;
    double waited; /* for a device to start */
    bool teaches;  /* the call's time says something about its side */
};

/* Calls with a smaller m n k than this stay on the host under the present rules; 0 if none is sure to. */
uint64_t route_small_volume(void);

/* The plugin to ask whether a call's operands are in device memory, or NULL. */
struct backend *route_locator(const struct call *call);

void route_choose(struct route *route, const struct call *call, double flops, struct blas *host);

/* Tells the model how long the call took. */
void route_learn(const struct route *route, double seconds);

#endif
