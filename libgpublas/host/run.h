/* Running a description on a CPU BLAS. Whatever the library lacks is built from its gemm, and without one, or
 * with `blas` NULL, from our own. */
#ifndef GPUBLAS_HOST_RUN_H
#define GPUBLAS_HOST_RUN_H

#include "call/call.h"
#include "call/task.h"
#include "host/blas.h"

/* Any BLAS operation with something to multiply. */
void host_run(struct blas *blas, const gpublas_op *op);

/* Any part of one, such as a region that a device left unfinished. */
void host_run_task(struct blas *blas, const struct task *task);

/* Scales a triangular task's output by alpha, which becomes 1. Reference BLAS and OpenBLAS do that first, and
 * a product could overflow otherwise. */
void host_apply_alpha(struct task *task);

/* An operation that only scales its output. Libraries disagree on whether that reads the inputs. */
void host_scale(const gpublas_op *op);

#endif
