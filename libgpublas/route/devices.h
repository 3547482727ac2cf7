/* Which of a backend's devices a call gets. */
#ifndef GPUBLAS_ROUTE_DEVICES_H
#define GPUBLAS_ROUTE_DEVICES_H

#include "backends/backend.h"
#include "call/call.h"
#include "report/reason.h"

struct crew {
    struct device *devices[MOST_DEVICES];
    int count;
};

/* Why this thread cannot use any driver now, or REASON_NONE. */
enum reason drivers_forbidden(void);

/* For a fixed rule: starts what the call needs and waits for it. The same call gets devices of the same kind
 * and number each time, and so the same bits. `backend` NULL stands for the one that `auto` finds. */
enum reason crew_for_rule(struct crew *crew, struct backend *backend, const struct call *call);

/* For the cost model: the least busy of the devices that are open. Starts more in the background if they
 * would help. Gives REASON_NOT_STARTED if none is open, but one may yet be. */
enum reason crew_of_open_devices(struct crew *crew, struct backend *backend, const struct call *call);

/* The seconds until the whole crew is free. */
double crew_backlog(const struct crew *crew);

/* A negative time cancels a booking. */
void crew_book(const struct crew *crew, double seconds);

/* The device that holds operands of the program's, started. NULL if it cannot be had. */
struct device *device_for_location(struct backend *backend, int location);

#endif
