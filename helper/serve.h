/* The helper's loop: passing the program's requests to the plugin, and their outcomes back. */
#ifndef GPUBLAS_HELPER_SERVE_H
#define GPUBLAS_HELPER_SERVE_H

#include "backends/backend.h"

/* Returns when the program has not used the device for some minutes. */
void serve(struct channel *channel, struct device *device);

#endif
