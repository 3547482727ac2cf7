/* The way in for every caught call. */
#ifndef GPUBLAS_DISPATCH_H
#define GPUBLAS_DISPATCH_H

#include "call/call.h"
#include "host/binding.h"

#pragma GCC visibility push(hidden)

/* Calls with a smaller m n k go straight on to the host. 0 before the first call, and while all are counted.
 */
extern _Atomic uint64_t small_volume;

/* The rest of the arguments are the caller's own. Returns a dot product's value. */
double dispatch(struct entry *entry, const void *caller, ...);

/* To be called when the rules change, or when small calls are to be counted from now on. */
void dispatch_reconsider(bool count_small_calls);

#pragma GCC visibility pop

#endif
