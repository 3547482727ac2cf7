/* The order in which a block's operands go up, are computed on and come down. */
#ifndef GPUBLAS_OFFLOAD_SCHEDULE_H
#define GPUBLAS_OFFLOAD_SCHEDULE_H

#include "offload/layout.h"
#include "offload/plan.h"

/* `previous` is the block that last ran in this layout, or NULL. Inputs that it left in place do not go up
 * again. */
typedef void scheduler(struct plan *plan, const struct task *block, const struct task *previous,
                       const struct layout *layout, const gpublas_device_info *device);

scheduler schedule_product, schedule_triangle;

#endif
