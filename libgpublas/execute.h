/* Carrying out a routed call. */
#ifndef GPUBLAS_EXECUTE_H
#define GPUBLAS_EXECUTE_H

#include "visit.h"

/* Does the call if it has operands in device memory, and returns whether it did. */
bool execute_if_resident(struct visit *visit);

/* Returns false if the call is left for the host's own function. The route then says why. */
bool execute(struct visit *visit);

#endif
