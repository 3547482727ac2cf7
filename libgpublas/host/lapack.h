/* Handing a LAPACK call to the host. */
#ifndef GPUBLAS_HOST_LAPACK_H
#define GPUBLAS_HOST_LAPACK_H

#include "call/call.h"
#include "host/binding.h"

/* Aborts if the process has no LAPACK with the caller's integers, as the loader would have for a missing
 * symbol. */
void host_lapack(const struct binding *binding, const struct call *call);

#endif
