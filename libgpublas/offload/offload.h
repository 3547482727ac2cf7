/* Running BLAS operations on devices. */
#ifndef GPUBLAS_OFFLOAD_OFFLOAD_H
#define GPUBLAS_OFFLOAD_OFFLOAD_H

#include "call/call.h"
#include "host/blas.h"
#include "offload/outcome.h"
#include "route/devices.h"

/* Level 3 or a batch, on host memory. What the devices leave undone, the host finishes. */
enum outcome offload_level3(const gpublas_op *op, const struct device_set *set, struct blas *host);

/* The same for a dot product. */
enum outcome offload_dot(const gpublas_op *op, struct device *device);

/* If the backend's plugin finds an operand in the program's device memory, does the call there and returns
 * the device. Aborts if it cannot finish, since the host cannot reach such operands. */
struct device *offload_if_resident(const struct call *call, struct backend *backend);

#endif
