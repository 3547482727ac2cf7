/* GPUBLAS_BACKEND, or what gpublas_set_backend put in its place. */
#ifndef GPUBLAS_ROUTE_RULES_H
#define GPUBLAS_ROUTE_RULES_H

#include "backends/backend.h"
#include "call/routine.h"

/* Neither set means auto. */
struct rule {
    bool host;
    struct backend *backend;
};

struct rules {
    struct rule general, by_routine[ROUTINE_IDS][GPUBLAS_TYPES];
    struct rules *next;
};

const struct rules *rules(void);

/* NULL goes back to the variable. A bad text gets a line on stderr and changes nothing. */
bool rules_set(const char *text);

#endif
