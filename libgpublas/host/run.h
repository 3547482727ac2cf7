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

/* An operation that only scales its output. Libraries disagree on whether that reads the inputs. */
void host_scale(const gpublas_op *op);

/* Calls a function of any signature. Returns the register of a real result. */
double host_call(void *function, struct frame frame);

/* Calls a Fortran routine with its arguments' addresses, given by kind. Returns a dot product's value. */
double host_call_fortran(void *function, const struct signature *signature, gpublas_type type,
                         void *const at[ARGUMENT_KINDS]);

#endif
