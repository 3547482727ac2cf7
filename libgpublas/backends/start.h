/* Starting drivers. It happens on a thread of its own, so that the caller need not wait, and so that the
 * drivers' threads inherit our signal mask. */
#ifndef GPUBLAS_BACKENDS_START_H
#define GPUBLAS_BACKENDS_START_H

#include "backends/backend.h"

struct start_request {
    struct backend *backend; /* NULL for the first one that has a GPU */
    int devices;             /* how many should be open */
    bool warm_up;            /* also load what `routine` needs, so that its first call is quick */
    bool on_caller;          /* for a caller that holds the loader's lock and cannot use the host */
    gpublas_routine routine;
    gpublas_type type;
};

/* Makes one attempt. Without `wait`, does nothing if another is under way. */
void backend_start(struct start_request request, bool wait);

/* When the attempt now under way began, or 0. */
double backend_starting_since(void);

/* The backend that `auto` settled on, or NULL. */
struct backend *backend_automatic(void);

/* Whether `auto` has looked for a GPU and found none. */
bool backend_found_no_gpu(void);

/* A child cannot use drivers that its parent started. */
bool backend_lost_to_fork(void);

/* Lists a loaded device plugin's devices and chooses this process's. Gives up on the backend if there are
 * none. */
bool backend_choose_devices(struct backend *backend);

#endif
