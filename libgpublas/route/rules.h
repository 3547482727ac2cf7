/* GPUBLAS_BACKEND, or what gpublas_set_backend put in its place. */
#ifndef GPUBLAS_ROUTE_RULES_H
#define GPUBLAS_ROUTE_RULES_H

#include "backends/backend.h"
#include "call/signature.h"

/* Neither set means auto. */
struct rule {
    bool host;
    struct backend *backend;
};

struct rules {
    struct rule general, by_routine[SIGNATURES][GPUBLAS_TYPES];
    struct rules *next;
};

const struct rules *rules(void);

/* NULL goes back to the variable. A bad text gets a line on stderr and changes nothing. */
bool rules_set(const char *text);

/* Whether every call, however small, has to be looked at. */
bool rules_need_every_call(void);

#endif
