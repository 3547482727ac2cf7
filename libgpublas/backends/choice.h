/* Listing a loaded plugin's devices, and choosing this program's. */
#ifndef GPUBLAS_BACKENDS_CHOICE_H
#define GPUBLAS_BACKENDS_CHOICE_H

#include "backends/backend.h"

/* Fails if there is none to choose, and gives up on the backend. With `gpus_only`, finding none says nothing
 * about the backend's use by name. */
bool backend_list(struct backend *backend, bool gpus_only, struct listing *listing);

/* Describes the chosen devices, unless the list has them already. */
void backend_adopt_listing(struct backend *backend, struct device_list *list, const struct listing *listing);

/* The fastest chosen device that runs these operations, or BEST_DEVICE for none. */
int listing_best_device(const struct listing *listing, gpublas_type type, operation_set operations);

#endif
