#include "offload/schedule.h"

/* Panels are wide enough for a fast gemm and for long runs in host memory, and large enough to be worth a
 * step. */
static const int64_t MOST_PANELS = 16;
static const int64_t NARROWEST_PANEL = 256;
static const int64_t SHORTEST_RUN_BYTES = 2048;
static const int64_t SMALLEST_PANEL_BYTES = 1048576;
static const int64_t MOST_BATCH_STEPS = 64;

/* A task on the host, the same task on the arena, and which inputs are there already. */
struct stage {
    struct plan *plan;
    struct task host, device;
    bool has_left, has_right;
};

static struct stage stage_of(struct plan *plan, const struct task *host, const struct task *previous,
                             const struct layout *layout, int buffer) {
    struct stage stage = {plan, *host, *host, .has_right = layout->mirrored};
    stage.device.out = device_twin(host->type, &host->out, 0);
    for (int t = 0; t < host->terms; t++) {
        stage.device.term[t].left = device_twin(host->type, &host->term[t].left, layout->left[buffer][t]);
        stage.device.term[t].right = device_twin(host->type, &host->term[t].right, layout->right[buffer][t]);
    }
    if (previous && layout->buffers == 1) {
        stage.has_left = view_same_storage(&previous->term[0].left, &host->term[0].left);
        stage.has_right =
            layout->mirrored || view_same_storage(&previous->term[0].right, &host->term[0].right);
    }
    return stage;
}

/* `region` counts after transposition. */
static struct transfer part_of(gpublas_type type, const struct view *host, const struct view *twin,
                               struct region region) {
    struct transfer transfer = transfer_of(type, host, twin, 1);
    transfer.region = host->transposed ? region_transposed(region) : region;
    return transfer;
}

/* For a cut across the direction in which host memory runs. */
static int64_t narrowest_run(int64_t element_size) {
    return most(SHORTEST_RUN_BYTES / element_size, NARROWEST_PANEL);
}

static int64_t panel_count(int64_t length, int64_t narrowest, int64_t bytes) {
    return clamp(least(length / narrowest, bytes / SMALLEST_PANEL_BYTES), 1, MOST_PANELS);
}

/* Where the panels end after `round` of `rounds`. */
static int64_t edge(int64_t length, int64_t panels, int64_t round, int64_t rounds) {
    return least(round_up(length * divide_up(round * panels, rounds) / panels, 128), length);
}

static void compute_strip(const struct stage *stage, struct region strip, bool is_final, scalar beta) {
    strip = view_clip(&stage->host.out, strip);
    if (region_is_empty(strip))
        return;
    struct task part = task_part(&stage->device, strip);
    task_split_terms(&part, plan_task, stage->plan);
    /* The old output never goes up: beta is applied as the result is committed. */
    struct transfer result = part_of(part.type, &stage->host.out, &stage->device.out, strip);
    result.beta = beta;
    if (is_final)
        plan_download(stage->plan, result);
    plan_switch_lane(stage->plan);
}

struct panels {
    int64_t down, across;
};

static struct panels choose_panels(const struct stage *stage) {
    const struct task *task = &stage->host;
    int64_t m = task->out.rows, n = task->out.columns, k = task_depth(task), size = type_size(task->type);
    /* Complex single precision has the most arithmetic to a byte, so its launches matter more than its
     * overlap. */
    int64_t narrowest = task->type == GPUBLAS_C ? NARROWEST_PANEL * 3 / 2 : NARROWEST_PANEL;
    int64_t run = most(narrowest_run(size), narrowest);
    struct panels panels = {
        panel_count(m, run, m * (k + n) * size),
        panel_count(n, task->term[0].right.transposed ? run : narrowest, n * (k + m) * size)};
    if (task->out.shape != GENERAL || stage->has_right)
        panels.across = panels.down = most(panels.down, task->out.shape != GENERAL ? panels.across / 2 : 1);
    /* Strips of whole columns copy best, so a left operand that takes little time goes up in one piece. */
    else if (8 * m * k < m * k + k * n + m * n && panels.across >= MOST_PANELS / 4)
        panels.down = 1;
    return panels;
}

/* Row panels of the left operands and column panels of the right ones go up in turn. Each arrival completes a
 * strip of the output, which comes down while the rest goes up. */
static void schedule_slice(const struct stage *stage, bool is_final, scalar beta) {
    const struct task *host = &stage->host, *device = &stage->device;
    int64_t m = host->out.rows, n = host->out.columns, k = task_depth(host), top = 0, left = 0;
    struct panels panels =
        is_final || host->out.shape != GENERAL ? choose_panels(stage) : (struct panels){1, 1};
    /* A lower triangle grows by rows alone, and a block on its diagonal is too small for a launch of its own.
     */
    bool is_lower = host->out.shape != GENERAL && host->out.lower && host->out.diagonal == 0 && m == n;
    for (int64_t round = 1, rounds = most(panels.down, panels.across); round <= rounds; round++) {
        int64_t bottom = edge(m, panels.down, round, rounds), right = edge(n, panels.across, round, rounds);
        struct region rows = {top, 0, bottom - top, k}, columns = {0, left, k, right - left};
        for (int t = 0; t < host->terms && !stage->has_left; t++)
            plan_upload(stage->plan, part_of(host->type, &host->term[t].left, &device->term[t].left, rows),
                        true);
        if (!is_lower)
            compute_strip(stage, (struct region){top, 0, rows.rows, left}, is_final, beta);
        for (int t = 0; t < host->terms && !stage->has_right; t++)
            plan_upload(stage->plan,
                        part_of(host->type, &host->term[t].right, &device->term[t].right, columns), true);
        compute_strip(stage,
                      is_lower ? (struct region){top, 0, rows.rows, right}
                               : (struct region){0, left, bottom, columns.columns},
                      is_final, beta);
        top = bottom;
        left = right;
    }
}

static void schedule_product(struct plan *plan, const struct task *block, const struct task *previous,
                             const struct layout *layout) {
    int buffer_free_after[MOST_BUFFERS][2] = {{0}};
    int64_t k = task_depth(block);
    for (int64_t first = 0, buffer = 0; first < k;
         first += layout->depth, buffer = (buffer + 1) % layout->buffers) {
        struct task slice = task_slice(block, first, least(layout->depth, k - first));
        struct stage stage = stage_of(plan, &slice, previous, layout, (int)buffer);
        stage.device.beta = first > 0;
        for (int lane = 0; lane < 2; lane++)
            plan->reusable_after[lane] = buffer_free_after[buffer][lane];
        schedule_slice(&stage, first + layout->depth >= k, block->beta);
        for (int lane = 0; lane < 2; lane++)
            plan->computed[lane] = buffer_free_after[buffer][lane] =
                plan->queues[GPUBLAS_COMPUTE_0 + lane].count;
    }
}

static struct transfer items_of(gpublas_type type, const struct view *host, const struct view *twin,
                                struct region items) {
    struct transfer transfer = transfer_of(type, host, twin, twin->matrix.stride ? items.columns : 1);
    transfer.region.column = twin->matrix.stride ? items.column * host->columns : 0;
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
            plan_upload(stage->plan, items_of(host->type, &on_host->left, &on_device->left, items), true);
        if (on_device->right.matrix.stride || (i == 0 && !stage->has_right))
            plan_upload(stage->plan, items_of(host->type, &on_host->right, &on_device->right, items), true);
        struct task some = task_items(device, items.column, items.columns);
        some.beta = 0;
        plan_task(&some, stage->plan);
        struct transfer result = items_of(host->type, &host->out, &device->out, items);
        result.beta = host->beta;
        plan_download(stage->plan, result);
        plan_switch_lane(stage->plan);
    }
}

/* A tile of a triangular task's output goes up, is computed in place and comes down. */
static void compute_tile(const struct stage *stage, struct region tile, int64_t largest_triangle) {
    const struct task *host = &stage->host;
    struct transfer transfer = part_of(host->type, &host->out, &stage->device.out, tile);
    /* Devices multiply by the zeros of a triangular block, which would spread a NaN or Inf. */
    transfer.finite_only = host->routine == GPUBLAS_TRMM;
    transfer.whole_rows = host->out.transposed;
    plan_upload(stage->plan, transfer, true);
    struct task panel =
        task_part(&stage->device, (struct region){0, tile.column, task_depth(host), tile.columns});
    task_split_rows(&panel, tile.row, tile.rows, largest_triangle, plan_task, stage->plan);
    plan_download(stage->plan, transfer);
    plan_switch_lane(stage->plan);
}

/* A panel takes launches in proportion to the triangle's order however narrow it is, so there are few. */
static int64_t triangular_panel_width(const struct task *task, int64_t panels_in_square) {
    struct region whole = task_region(task);
    int64_t narrowest = most(whole.rows / panels_in_square, 2 * NARROWEST_PANEL);
    int64_t panels =
        panel_count(whole.columns, narrowest, whole.rows * whole.columns * type_size(task->type));
    return edge(whole.columns, panels > 1 ? round_up(panels, 2) : 1, 1, MOST_PANELS);
}

/* An output needs the old values of other rows, so only whole columns can be committed. */
static void schedule_multiplication(const struct stage *stage, int64_t largest_triangle) {
    const struct task *host = &stage->host;
    if (!stage->has_left)
        plan_upload_stored(stage->plan,
                           transfer_of(host->type, &host->term[0].left, &stage->device.term[0].left, 1));
    struct grid panels = grid_of_parts(task_region(host), task_depth(host), triangular_panel_width(host, 4));
    for (int64_t i = 0; i < panels.count; i++)
        compute_tile(stage, grid_part(&panels, i), largest_triangle);
}

/* Rows need only the solution of those before them, so they are solved and committed while later ones go up.
 * Two panels advance side by side, one in each compute queue. */
static void schedule_solve(const struct stage *stage, int64_t largest_triangle) {
    const struct task *host = &stage->host;
    struct region whole = task_region(host);
    int64_t order = whole.rows, size = type_size(host->type), width = triangular_panel_width(host, 2);
    int64_t bands =
        panel_count(order, narrowest_run(size), order * (order / 2 + least(2 * width, whole.columns)) * size);
    struct grid grid = grid_of_parts(whole, edge(order, bands, 1, bands), 2 * width);
    bool downward = task_runs_downward(host);
    for (int64_t i = 0; i < grid.count; i++) {
        int64_t band = i % grid.down;
        struct region pair = grid_part(&grid, downward ? i : i - band + (grid.down - 1 - band));
        struct region coefficients = {pair.row, downward ? 0 : pair.row, pair.rows,
                                      downward ? pair.row + pair.rows : order - pair.row};
        if (!stage->has_left && i < grid.down)
            plan_upload(stage->plan,
                        part_of(host->type, &host->term[0].left, &stage->device.term[0].left, coefficients),
                        true);
        stage->plan->lane = 0;
        struct grid halves = grid_of_parts(pair, pair.rows, width);
        for (int64_t half = 0; half < halves.count; half++)
            compute_tile(stage, grid_part(&halves, half), largest_triangle);
    }
}

void schedule_block(struct plan *plan, const struct task *block, const struct task *previous,
                    const struct layout *layout, int64_t largest_triangle) {
    struct stage stage = stage_of(plan, block, previous, layout, 0);
    if (block->routine == GPUBLAS_TRSM)
        schedule_solve(&stage, largest_triangle);
    else if (block->routine == GPUBLAS_TRMM)
        schedule_multiplication(&stage, largest_triangle);
    else if (layout->items > 1)
        schedule_batch(&stage, layout->bytes);
    else
        schedule_product(plan, block, previous, layout);
}
