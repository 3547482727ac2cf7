/* The way in for every caught call. */
#ifndef GPUBLAS_DISPATCH_H
#define GPUBLAS_DISPATCH_H

#include "call/call.h"
#include "host/binding.h"

#pragma GCC visibility push(hidden)

/* Calls with a smaller m n k go straight on to the host. 0 before the first call, and while all are counted.
 */
extern _Atomic uint64_t small_volume;

/* If `host` is set, the entry point passes its arguments on to it and then calls `dispatch_return` with the
 * ticket. Otherwise the call is done, and a dot product's value is `dispatch_result`. */
struct verdict {
    void *host;
    int ticket;
};

/* The rest of the arguments are the caller's own. */
struct verdict dispatch(struct entry *entry, const void *caller, ...);
void dispatch_return(int ticket);
double dispatch_result(void);

/* To be called when the rules change, or when small calls are to be counted from now on. */
void dispatch_reconsider(bool count_small_calls);

#pragma GCC visibility pop

#endif
