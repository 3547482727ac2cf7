/* Memory-bound calls, split over the worker threads. */
#ifndef GPUBLAS_HOST_THREADS_H
#define GPUBLAS_HOST_THREADS_H

#include "call/call.h"

/* The parts and the order of their sum do not depend on the number of threads. */
void threads_dot(const gpublas_op *op);

/* Whether an operation is a product small enough for our own kernel. */
bool threads_can_multiply(const gpublas_op *op);

/* Runs those groups of a batch that `threads_can_multiply`, which take one thread about `seconds`. */
void threads_multiply(const struct call *call, double seconds);

#endif
