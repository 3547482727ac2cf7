/* What schedules are made of: a task beside its copy on the device, and the panels that it is cut into. */
#ifndef GPUBLAS_OFFLOAD_STAGE_H
#define GPUBLAS_OFFLOAD_STAGE_H

#include "offload/layout.h"
#include "offload/plan.h"

/* Panels are wide enough for a fast gemm, and large enough to be worth a step. */
enum { MOST_PANELS = 16, NARROWEST_PANEL = 256, SMALLEST_PANEL_BYTES = 1 << 20 };

/* A task on the host, the same task on the arena, and which inputs are there already. */
struct stage {
    struct plan *plan;
    struct task host, device;
    bool has_left, has_right;
};

/* `previous` is the block that last ran in this layout, or NULL. */
struct stage stage_of(struct plan *plan, const struct task *host, const struct task *previous,
                      const struct layout *layout, int buffer);

/* The narrowest panel for a cut across the direction in which host memory runs. */
int64_t narrowest_run(int64_t element_size);

int64_t panel_count(int64_t length, int64_t narrowest, int64_t bytes);

/* Where the panels end after `round` of `rounds`. */
int64_t panel_edge(int64_t length, int64_t panels, int64_t round, int64_t rounds);

#endif
