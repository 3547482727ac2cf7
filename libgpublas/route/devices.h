/* Which devices a call would get, and starting those that it lacks. */
#ifndef GPUBLAS_ROUTE_DEVICES_H
#define GPUBLAS_ROUTE_DEVICES_H

#include "backends/backend.h"
#include "route/demand.h"

struct device_set {
    struct device *devices[MOST_DEVICES];
    int count;
};

struct wish {
    struct backend *named; /* NULL for the backend that `auto` finds */
    const struct demand *demand;
    bool is_repeatable; /* the same call must get devices of the same kind each time */
    double since;       /* when the call began */
};

struct offer {
    enum availability availability;
    struct backend *backend;        /* once it is known */
    struct device_set open, closed; /* of those that the call would best use; the second may be starting */
    double started_at;              /* while STARTING */
};

struct offer devices_offer(const struct wish *wish);

/* Starts what the offer lacks, and waits for it for at most `seconds`. Returns the offer as it is then. */
struct offer devices_start(const struct wish *wish, double seconds);

/* Whether a plugin with LAPACK's steps can be loaded here. The first call waits for a helper to say. */
bool devices_may_have_solver(void);

/* The first guess for the devices of an offer, open or not. */
double offer_guess(const struct offer *offer, const struct work *work);

/* The seconds until the whole set is free. */
double device_set_backlog(const struct device_set *set);

/* A negative time cancels a booking. */
void device_set_book(const struct device_set *set, double seconds);

#endif
