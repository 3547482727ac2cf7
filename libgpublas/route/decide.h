/* Where a call goes, as a function of the facts. */
#ifndef GPUBLAS_ROUTE_DECIDE_H
#define GPUBLAS_ROUTE_DECIDE_H

#include "backends/backend.h"
#include "report/reason.h"
#include "route/demand.h"
#include "route/model.h"

/* What is known without a look at any device. */
struct call_facts {
    const struct demand *demand;
    bool host_is_named, backend_is_named;
    bool has_min_size;
    double min_size_flops;
    bool is_small; /* by the entry point's own test, which counting must not change */
    bool rounds_to_nearest;
};

struct device_facts {
    enum availability availability;
    bool is_complete;      /* all devices that the call would best use are open */
    bool may_start;        /* this call has not tried already */
    double backlog;        /* seconds until the devices are free */
    double start_seconds;  /* that a start takes */
    double starting_for;   /* since the start that is under way began */
    double missed_seconds; /* that a running device would have saved so far */
};

struct decision {
    enum target target;
    enum reason reason;
    bool teaches; /* the call's time will say something about its target */
    /* If set, the devices are to be started and awaited for at most this long, and the decision made again.
     */
    bool starts;
    double wait_seconds;
};

/* Returns false if the decision needs the rest of the facts. */
bool decide_at_once(const struct call_facts *call, struct decision *decision);

struct decision decide(const struct call_facts *call, const struct device_facts *devices,
                       const struct forecast *forecast, struct model *model);

#endif
