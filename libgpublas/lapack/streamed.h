/* Solving with given factors through the BLAS pipeline, which needs no steps of the device and fits any
 * memory. */
#ifndef GPUBLAS_LAPACK_STREAMED_H
#define GPUBLAS_LAPACK_STREAMED_H

#include "lapack/given.h"

/* The result is checked on the host. Unless the outcome is done, b is as it was. */
enum outcome solve_streamed(const struct call *call, const struct device_set *devices, struct blas *host);

#endif
