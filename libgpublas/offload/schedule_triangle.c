#include "offload/schedule.h"
#include "offload/stage.h"

/* A multiplication's bands. More of them multiply fewer zeros, in smaller launches. Real types have less
 * arithmetic to a byte, so theirs are twice as high. */
enum { MOST_BANDS = 8, LOWEST_BAND = 512 };

static void upload_coefficients(const struct stage *stage, struct region tile) {
    const struct task *host = &stage->host;
    if (!stage->has_left)
        plan_upload(stage->plan,
                    transfer_of_part(host->type, &host->term[0].left, &stage->device.term[0].left,
                                     task_coefficients(host, tile.row, tile.rows)));
}

static void commit_tile(const struct stage *stage, struct region tile) {
    struct transfer result = transfer_of_part(stage->host.type, &stage->host.out, &stage->device.out, tile);
    result.whole_rows = stage->host.out.transposed;
    plan_download(stage->plan, result);
    plan_switch_lane(stage->plan);
}

/* A panel of the old output goes up, is multiplied band by band and comes down. */
static void multiply_panel(const struct stage *stage, const struct view *old, struct region panel,
                           int64_t band_height) {
    struct transfer input = transfer_of_part(stage->host.type, &stage->host.out, old, panel);
    /* The zeros of the triangle would spread a NaN or Inf. */
    input.finite_only = true;
    plan_upload(stage->plan, input);
    struct task task = task_part(&stage->device, panel);
    struct view source = view_part(*old, panel);
    struct grid bands = grid_of_parts(panel, band_height, panel.columns);
    for (int64_t i = 0; i < bands.count; i++) {
        struct region band = grid_part(&bands, i);
        if (panel.column == 0)
            upload_coefficients(stage, band);
        struct task product = task_multiply_rows(&task, &source, band.row, band.rows);
        plan_task(&product, stage->plan);
    }
    commit_tile(stage, panel);
}

/* A row of the result needs the old values of other rows, so only whole columns can be committed. */
static void schedule_multiplication(const struct stage *stage, const struct layout *layout) {
    const struct task *host = &stage->host;
    struct region whole = task_region(host);
    int64_t order = whole.rows, size = type_size(host->type);
    int64_t bands = clamp(order / LOWEST_BAND / (gpublas_type_is_complex(host->type) ? 1 : 2), 1, MOST_BANDS);
    int64_t panels = panel_count(whole.columns, host->out.transposed ? narrowest_run(size) : NARROWEST_PANEL,
                                 order * whole.columns * size);
    /* Single precision is bound by the device sooner, so its launches matter more than its overlap. */
    if (!gpublas_type_is_double(host->type))
        panels = min_int(panels, MOST_PANELS / 2);
    struct grid grid = grid_of_parts(whole, order, panel_edge(whole.columns, panels, 1, panels));
    struct view old = device_view(host->type, &host->out, layout->old_output);
    for (int64_t i = 0; i < grid.count; i++)
        multiply_panel(stage, &old, grid_part(&grid, i), panel_edge(order, bands, 1, bands));
}

static void solve_tile(const struct stage *stage, struct region tile, int64_t largest_triangle) {
    const struct task *host = &stage->host;
    plan_upload(stage->plan, transfer_of_part(host->type, &host->out, &stage->device.out, tile));
    struct task panel =
        task_part(&stage->device, (struct region){0, tile.column, task_depth(host), tile.columns});
    task_split_rows(&panel, tile.row, tile.rows, largest_triangle, plan_task, stage->plan);
    commit_tile(stage, tile);
}

/* A panel takes launches in proportion to the triangle's order however narrow it is, so there are few. */
static int64_t solved_panel_width(const struct task *task) {
    struct region whole = task_region(task);
    int64_t narrowest = max_int(whole.rows / 2, 2 * NARROWEST_PANEL);
    int64_t panels =
        panel_count(whole.columns, narrowest, whole.rows * whole.columns * type_size(task->type));
    return panel_edge(whole.columns, panels > 1 ? round_up(panels, 2) : 1, 1, MOST_PANELS);
}

/* Rows need only the solution of those before them, so they are solved and committed while later ones go up.
 * Two panels advance side by side, one in each compute queue. */
static void schedule_solve(const struct stage *stage, int64_t largest_triangle) {
    const struct task *host = &stage->host;
    struct region whole = task_region(host);
    int64_t order = whole.rows, size = type_size(host->type), width = solved_panel_width(host);
    int64_t bands = panel_count(order, narrowest_run(size),
                                order * (order / 2 + min_int(2 * width, whole.columns)) * size);
    struct grid grid = grid_of_parts(whole, panel_edge(order, bands, 1, bands), 2 * width);
    bool downward = task_runs_downward(host);
    for (int64_t i = 0; i < grid.count; i++) {
        int64_t band = i % grid.down;
        struct region pair = grid_part(&grid, downward ? i : i - band + (grid.down - 1 - band));
        if (pair.column == 0)
            upload_coefficients(stage, pair);
        stage->plan->lane = 0;
        struct grid halves = grid_of_parts(pair, pair.rows, width);
        for (int64_t half = 0; half < halves.count; half++)
            solve_tile(stage, grid_part(&halves, half), largest_triangle);
    }
}

void schedule_triangle(struct plan *plan, const struct task *block, const struct task *previous,
                       const struct layout *layout, const gpublas_device_info *device) {
    struct stage stage = stage_of(plan, block, previous, layout, 0);
    if (block->routine == GPUBLAS_TRSM)
        schedule_solve(&stage, device->largest_triangle);
    else
        schedule_multiplication(&stage, layout);
}
