/* Our own CPU loops: for what is too small for a library call to pay, and for what no library does right. */
#ifndef GPUBLAS_HOST_KERNELS_H
#define GPUBLAS_HOST_KERNELS_H

#include "call/task.h"

/* A GPUBLAS_GEMM operation, batch included. Takes no lock and starts no thread. */
void kernel_gemm(const gpublas_op *op);

/* A triangular task with alpha = 1, by substitution. A NaN or Inf reaches only the outputs that depend on it.
 */
void kernel_triangle(const struct task *task);

/* The part of a GPUBLAS_DOT operation's sum that lies in a region. */
double kernel_dot(const gpublas_op *op, struct region region);

#endif
