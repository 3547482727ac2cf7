/* Running an operation on devices. Each returns REASON_NONE, or why the devices could not do it all. */
#ifndef GPUBLAS_OFFLOAD_OFFLOAD_H
#define GPUBLAS_OFFLOAD_OFFLOAD_H

#include "call/call.h"
#include "host/blas.h"
#include "route/devices.h"

/* Level 3 or a batch, on host memory. What the devices leave undone, the host finishes. */
enum reason offload_level3(const gpublas_op *op, const struct crew *crew, struct blas *host);

/* The same for a dot product. */
enum reason offload_dot(const gpublas_op *op, struct device *device);

/* A LAPACK call. On failure the caller's arrays are as they were, for the host to start afresh. */
enum reason offload_lapack(const struct call *call, const gpublas_op *op, struct device *device);

/* Where a call's operands are: a gpublas_location or a device's index. */
int resident_location(const struct call *call, const gpublas_plugin_table *plugin);

/* An operation with operands that only the device can be trusted to reach. Aborts if it cannot finish. */
void offload_resident(const gpublas_op *op, struct device *device);

__attribute__((noreturn)) void resident_abort(const char *cause);

#endif
