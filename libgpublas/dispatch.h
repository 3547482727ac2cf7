/* The way in for every caught call. */
#ifndef GPUBLAS_DISPATCH_H
#define GPUBLAS_DISPATCH_H

#include "call/call.h"
#include "host/binding.h"

#pragma GCC visibility push(hidden)

/* Calls of a smaller size go straight on to the host. 0 before the first call, and while all are counted. */
extern _Atomic uint64_t small_limits[ROUTINE_IDS][GPUBLAS_TYPES];

/* The entry point that a call has come through, and the size that it found. */
extern _Thread_local struct arrival {
    struct entry *entry;
    uint64_t size;
} arrival __attribute__((tls_model("initial-exec")));

/* `passed` has Fortran's arguments, or the addresses of CBLAS's parameters. `forward` passes them on. */
result_register dispatch(void *const passed[ARGUMENTS], forwarder *forward);

/* To be called when the rules change, or when small calls are to be counted from now on. */
void dispatch_reconsider(bool count_small_calls);

#pragma GCC visibility pop

#endif
