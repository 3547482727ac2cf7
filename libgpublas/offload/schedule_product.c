#include "offload/schedule.h"
#include "offload/stage.h"
#include "route/cost.h"

#include <string.h>

enum { MOST_BATCH_STEPS = 64 };

/* A smaller product loses more by the launches of a leading pass than it gains. */
enum { SHALLOWEST_LED_PRODUCT = 2048 };
static const double SHORTEST_LED_SECONDS = 4e-3;

/* A run over the whole output, for some of a stage's values of k. */
struct pass {
    int64_t first, depth;
    bool in_panels, is_final;
    scalar beta; /* for the final one's results */
};

static void compute_strip(const struct stage *stage, const struct pass *pass, struct region strip) {
    strip = view_clip(&stage->host.out, strip);
    if (region_is_empty(strip))
        return;
    struct task part = task_part(&stage->device, strip);
    part = task_slice(&part, pass->first, pass->depth);
    task_split_terms(&part, plan_task, stage->plan);
    /* The old output never goes up: beta is applied as the result is committed. */
    struct transfer result = transfer_of_part(part.type, &stage->host.out, &stage->device.out, strip);
    result.beta = pass->beta;
    if (pass->is_final)
        plan_download(stage->plan, result);
    plan_switch_lane(stage->plan);
}

struct panels {
    int64_t down, across;
};

static struct panels choose_panels(const struct stage *stage, int64_t k) {
    const struct task *task = &stage->host;
    int64_t m = task->out.rows, n = task->out.columns, size = type_size(task->type);
    /* Complex single precision has the most arithmetic to a byte, so its launches matter more than its
     * overlap. */
    int64_t narrowest = task->type == GPUBLAS_C ? NARROWEST_PANEL * 3 / 2 : NARROWEST_PANEL;
    int64_t run = max_int(narrowest_run(size), narrowest);
    struct panels panels = {
        panel_count(m, run, m * (k + n) * size),
        panel_count(n, task->term[0].right.transposed ? run : narrowest, n * (k + m) * size)};
    if (task->out.shape != GENERAL || stage->has_right)
        panels.across = panels.down =
            max_int(panels.down, task->out.shape != GENERAL ? panels.across / 2 : 1);
    /* Strips of whole columns copy best, so a left operand that takes little time goes up in one piece. */
    else if (8 * m * k < m * k + k * n + m * n && panels.across >= MOST_PANELS / 4)
        panels.down = 1;
    return panels;
}

/* Row panels of the left operands and column panels of the right ones go up in turn. Each arrival completes a
 * strip of the output, which comes down while the rest goes up. */
static void schedule_pass(const struct stage *stage, const struct pass *pass) {
    const struct task *host = &stage->host, *device = &stage->device;
    int64_t m = host->out.rows, n = host->out.columns, k = pass->depth, top = 0, left = 0;
    struct panels panels = pass->in_panels ? choose_panels(stage, k) : (struct panels){1, 1};
    /* A lower triangle grows by rows alone, and a block on its diagonal is too small for a launch of its own.
     */
    bool is_lower = host->out.shape != GENERAL && host->out.lower && host->out.diagonal == 0 && m == n;
    for (int64_t round = 1, rounds = max_int(panels.down, panels.across); round <= rounds; round++) {
        int64_t bottom = panel_edge(m, panels.down, round, rounds),
                right = panel_edge(n, panels.across, round, rounds);
        struct region rows = {top, pass->first, bottom - top, k},
                      columns = {pass->first, left, k, right - left};
        for (int t = 0; t < host->terms && !stage->has_left; t++)
            plan_upload(stage->plan,
                        transfer_of_part(host->type, &host->term[t].left, &device->term[t].left, rows));
        if (!is_lower)
            compute_strip(stage, pass, (struct region){top, 0, rows.rows, left});
        for (int t = 0; t < host->terms && !stage->has_right; t++)
            plan_upload(stage->plan,
                        transfer_of_part(host->type, &host->term[t].right, &device->term[t].right, columns));
        compute_strip(stage, pass,
                      is_lower ? (struct region){top, 0, rows.rows, right}
                               : (struct region){0, left, bottom, columns.columns});
        top = bottom;
        left = right;
    }
    plan_await_ops(stage->plan);
}

/* Strips are few while the first panels go up, and the device is short of work. Where its speed limits a long
 * call, a first pass over part of k gets it busy sooner. */
static int64_t lead_depth(const struct task *task, const gpublas_device_info *device) {
    double m = (double)task->out.rows, n = (double)task->out.columns, k = (double)task_depth(task);
    double computing = (gpublas_type_is_complex(task->type) ? 8 : 2) * m * n * k / device->flops[task->type];
    double uploading = (m + n) * k * (double)type_size(task->type) / LINK_BYTES;
    bool pays = computing > max_real(0.75 * uploading, SHORTEST_LED_SECONDS) &&
                task_depth(task) >= SHALLOWEST_LED_PRODUCT;
    return pays ? round_up(task_depth(task) * 2 / 5, 128) : 0;
}

static void schedule_slices(struct plan *plan, const struct task *block, const struct task *previous,
                            const struct layout *layout, const gpublas_device_info *device) {
    int buffer_free_after[MOST_BUFFERS][2] = {{0}};
    int64_t k = task_depth(block);
    for (int64_t first = 0, buffer = 0; first < k;
         first += layout->depth, buffer = (buffer + 1) % layout->buffers) {
        struct task slice = task_slice(block, first, min_int(layout->depth, k - first));
        struct stage stage = stage_of(plan, &slice, previous, layout, (int)buffer);
        stage.device.beta = first > 0;
        memcpy(plan->reusable_after, buffer_free_after[buffer], sizeof plan->reusable_after);
        int64_t lead = first == 0 && !stage.has_left ? lead_depth(&slice, device) : 0;
        if (lead)
            schedule_pass(&stage, &(struct pass){.depth = lead, .in_panels = true});
        bool is_final = first + layout->depth >= k;
        schedule_pass(&stage, &(struct pass){lead, task_depth(&slice) - lead,
                                             is_final || slice.out.shape != GENERAL, is_final, block->beta});
        memcpy(buffer_free_after[buffer], plan->computed, sizeof plan->computed);
    }
}

static struct transfer items_of(gpublas_type type, const struct view *host, const struct view *on_device,
                                struct region items) {
    struct transfer transfer =
        transfer_of(type, host, on_device, on_device->matrix.stride ? items.columns : 1);
    transfer.region.column = on_device->matrix.stride ? items.column * host->columns : 0;
    return transfer;
}

static void schedule_batch(const struct stage *stage, int64_t bytes) {
    const struct task *host = &stage->host, *device = &stage->device;
    const struct term *on_host = &host->term[0], *on_device = &device->term[0];
    int64_t steps = clamp(bytes / (2 * SMALLEST_PANEL_BYTES), 1, MOST_BATCH_STEPS);
    struct grid grid = grid_of((struct region){0, 0, 1, host->batch}, divide_up(host->batch, steps));
    for (int64_t i = 0; i < grid.count; i++) {
        struct region items = grid_part(&grid, i);
        if (on_device->left.matrix.stride || (i == 0 && !stage->has_left))
            plan_upload(stage->plan, items_of(host->type, &on_host->left, &on_device->left, items));
        if (on_device->right.matrix.stride || (i == 0 && !stage->has_right))
            plan_upload(stage->plan, items_of(host->type, &on_host->right, &on_device->right, items));
        struct task some = task_items(device, items.column, items.columns);
        some.beta = 0;
        plan_task(&some, stage->plan);
        struct transfer result = items_of(host->type, &host->out, &device->out, items);
        result.beta = host->beta;
        plan_download(stage->plan, result);
        plan_switch_lane(stage->plan);
    }
}

void schedule_product(struct plan *plan, const struct task *block, const struct task *previous,
                      const struct layout *layout, const gpublas_device_info *device) {
    if (layout->items > 1) {
        struct stage stage = stage_of(plan, block, previous, layout, 0);
        schedule_batch(&stage, layout->bytes);
    } else
        schedule_slices(plan, block, previous, layout, device);
}
