/* What the drivers of Hermitian eigenproblems share. */
#ifndef GPUBLAS_LAPACK_HERMITIAN_H
#define GPUBLAS_LAPACK_HERMITIAN_H

#include "lapack/driver.h"
#include "lapack/spectrum.h"

/* For a call that wants this many vectors if it wants any, and has further flops of its own. */
struct description describe_hermitian(const struct call *call, double vectors, double further_flops);

/* These two are for the routines whose vectors replace `a`. */
struct input upload_hermitian(struct job *job, const struct call *call);
void commit_spectrum(struct job *job, const struct call *call, struct spectrum spectrum);

#endif
