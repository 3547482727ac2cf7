/* Starting helpers, and following how they do. Nothing here waits, and no thread is needed: a helper starts
 * by itself, and a later call finds it ready. */
#ifndef GPUBLAS_BACKENDS_START_H
#define GPUBLAS_BACKENDS_START_H

#include "backends/backend.h"

/* For both kinds of look, a failure since the time `since` is not yet to be followed by another attempt. */
struct progress {
    enum availability availability;
    double started_at; /* while STARTING */
};

/* The search for a named backend's devices, or with NULL for the first backend that has a GPU. */
struct search *search_for(struct backend *named);
struct progress search_look(struct backend *named, double since);
void search_start(struct backend *named, struct order order);

struct progress device_look(struct device *device, double since);
void device_start(struct device *device, struct order order);

/* To be called when the program loads a GPU runtime: ends the helpers that `auto` has on exclusive devices.
 */
void backends_leave_exclusive_devices(void);

/* The device in this process that holds operands of the program's, opened. NULL if it cannot be had. */
struct device *device_for_location(struct backend *backend, int location);

#endif
