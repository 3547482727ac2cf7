/* LAPACK's workspace lengths. A device needs none, but the caller must see what LAPACK would do. */
#ifndef GPUBLAS_LAPACK_WORKSPACE_H
#define GPUBLAS_LAPACK_WORKSPACE_H

#include "call/call.h"

enum workspace { WORK, RWORK, IWORK, WORKSPACES };

/* For a least length that depends on the host's choice of method. Its answer to a query then counts. */
#define HOSTS_LENGTH 0x1p63

/* Both take a call whose other arguments are valid, the host's function or NULL, and the documented least
 * lengths.  */

/* False for a query too. */
bool workspace_suffices(const struct call *call, void *host, const double least[WORKSPACES]);

/* Leaves the optimal length at the start of each workspace. */
void workspace_report_lengths(const struct call *call, void *host, const double least[WORKSPACES]);

#endif
