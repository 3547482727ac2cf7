/* The order in which a block's operands go up, are computed on and come down. */
#ifndef GPUBLAS_OFFLOAD_SCHEDULE_H
#define GPUBLAS_OFFLOAD_SCHEDULE_H

#include "offload/layout.h"
#include "offload/plan.h"

/* `previous` is the block that last ran in this layout, or NULL. Inputs that it left in place do not go up
 * again. */
void schedule_block(struct plan *plan, const struct task *block, const struct task *previous,
                    const struct layout *layout, int64_t largest_triangle);

#endif
