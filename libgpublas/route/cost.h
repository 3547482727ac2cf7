/* First guesses at an operation's seconds, from its size and the machine's. They depend on nothing that
 * changes while the program runs. */
#ifndef GPUBLAS_ROUTE_COST_H
#define GPUBLAS_ROUTE_COST_H

#include "backends/backend.h"

/* A side that has not been measured on a shape must promise this much more than the host. */
#define UNMEASURED_HANDICAP 1.25

/* Bytes a second between host and device, each way. */
#define LINK_BYTES 45e9

double cost_on_host(const gpublas_op *op);

/* For our own kernel on a single thread. */
double cost_on_one_thread(const gpublas_op *op);
double cost_on_threads(const gpublas_op *op);

/* Transfers included, over the first `count` of a backend's devices. With `backend` NULL, for a typical GPU.
 */
double cost_on_devices(const gpublas_op *op, const struct backend *backend, int count);

/* How many of the backend's devices the operation is best split over. */
int cost_best_device_count(const gpublas_op *op, const struct backend *backend);

/* Loading and starting a driver, and the libraries that this routine needs. */
double cost_of_start(gpublas_routine routine);

#endif
