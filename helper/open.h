/* The helper's start: finding the plugin and the device that it was ordered to serve. */
#ifndef GPUBLAS_HELPER_OPEN_H
#define GPUBLAS_HELPER_OPEN_H

#include "backends/backend.h"

/* Reports each stage through the channel. NULL after a refusal. */
struct device *open_as_ordered(struct channel *channel);

#endif
