/* The way in for every caught call. */
#ifndef GPUBLAS_DISPATCH_H
#define GPUBLAS_DISPATCH_H

#include "call/call.h"
#include "host/binding.h"

#pragma GCC visibility push(hidden)

/* Calls with a smaller m n k go straight on to the host. 0 before the first call, and while all are counted.
 */
extern _Atomic uint64_t small_volume;

/* Which entry point is calling `dispatch`, and for whom. */
extern _Thread_local struct arrival {
    struct entry *entry;
    const void *caller;
} arrival __attribute__((tls_model("initial-exec")));

/* Is called through the entry point's own type, with its arguments where they are: see `struct frame`. */
double dispatch(double first_real, double second_real, ...);

/* An entry point's first binding. It matches no caller, and so leads to `dispatch`. */
extern const struct binding unbound;

/* To be called when the rules change, or when small calls are to be counted from now on. */
void dispatch_reconsider(bool count_small_calls);

#pragma GCC visibility pop

#endif
