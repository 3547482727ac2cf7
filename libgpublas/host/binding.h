/* What a caller of one of our symbols would have reached without us. */
#ifndef GPUBLAS_HOST_BINDING_H
#define GPUBLAS_HOST_BINDING_H

#include "base/process.h"
#include "host/blas.h"

struct binding {
    struct extent callers; /* a process can hold several libraries with the same names */
    void *function;        /* takes the caller's arguments as they are; NULL if nothing does */
    struct blas *blas;     /* NULL if the process has no BLAS at all */
    bool wide;             /* the caller's integers */
    void *onward[2];       /* where the entry point jumps: with a large call, and with a small one */
    struct binding *next;
};

/* One exported function. */
struct entry {
    const struct binding *_Atomic recent; /* the last one used that has a function; never NULL */
    const struct spelling *spelling;
    enum signature_id signature;
    gpublas_type type;
    bool cblas;
    struct binding *_Atomic bindings;
};

const struct binding *binding_for(struct entry *entry, const void *caller);

/* Tells the program's own error handler, or else the user, of a bad argument that no host can be given. */
void binding_report_bad_argument(const struct entry *entry, int position);

#endif
