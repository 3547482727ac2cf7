/* Shares a task among devices, and each share among blocks that fit its device. */
#include "backends/device.h"
#include "base/cpu_budget.h"
#include "base/pool.h"
#include "call/op.h"
#include "host/run.h"
#include "offload/offload.h"
#include "offload/pipeline.h"
#include "offload/schedule.h"

/* Matrices of this size fill the pipeline one at a time. */
static const int64_t LARGEST_BATCHED_BYTES = 256 * MIB;

struct worksite {
    struct lease lease;
    struct blas *host;
    int64_t budget;
};

static void run_task(const struct task *task, void *context);

struct unfinished {
    const struct task *block;
    struct blas *host;
};

static void run_on_host(const struct task *task, void *host) {
    host_run_task(host, task);
}

static void finish_on_host(struct region stored, void *context) {
    const struct unfinished *unfinished = context;
    const struct task *block = unfinished->block;
    int64_t width = block->out.columns;
    for (int64_t column = stored.column, end = column + stored.columns, count; column < end;
         column += count) {
        count = min_int(end - column, width - column % width);
        struct region region = {stored.row, column % width, stored.rows, count};
        struct task item = task_items(block, column / width, 1);
        region = block->out.transposed ? region_transposed(region) : region;
        if (block->routine == GPUBLAS_GEMM) {
            struct task part = task_part(&item, region);
            host_run_task(unfinished->host, &part);
            continue;
        }
        /* Regions come in the order of the solve, so the rows before these are done. */
        struct task panel =
            task_part(&item, (struct region){0, region.column, task_depth(block), region.columns});
        task_split_rows(&panel, region.row, region.rows, region.rows, run_on_host, unfinished->host);
    }
}

/* Returns whether the block's inputs are still in the arena. */
static bool run_block(struct worksite *site, const struct task *block, const struct task *previous,
                      const struct layout *layout) {
    if (site->lease.failure || layout->bytes > site->budget) {
        run_task(block, site);
        return false;
    }
    struct plan plan = {0};
    scheduler *schedule = block->routine == GPUBLAS_GEMM ? schedule_product : schedule_triangle;
    schedule(&plan, block, previous, layout, &site->lease.device->listed.info);
    struct recovery recovery = {finish_on_host, &(struct unfinished){block, site->host}};
    if (pipeline_run(&site->lease, &plan, layout->bytes, &recovery))
        return true;
    lease_shrink(&site->lease, &site->budget, layout->bytes);
    run_task(block, site);
    return false;
}

static void run_blocks(struct worksite *site, const struct task *task, const struct layout *layout) {
    struct grid grid = grid_of_parts(task_region(task), layout->rows, layout->columns);
    struct task previous;
    bool has_previous = false;
    for (int64_t first = 0; first < task->batch; first += layout->items)
        for (int64_t i = 0; i < grid.count; i++) {
            struct region region = view_clip(&task->out, grid_part(&grid, i));
            if (region_is_empty(region))
                continue;
            struct task items = task_items(task, first, min_int(layout->items, task->batch - first));
            struct task block = task_part(&items, region);
            has_previous = run_block(site, &block, has_previous ? &previous : NULL, layout);
            previous = block;
        }
}

/* The triangle leaves half the budget to the columns, and a column must fit a slot. */
static int64_t largest_order(const struct worksite *site, const struct task *task) {
    int64_t order = min_int(task_depth(task), lease_longest_line(&site->lease, task->type) - 32);
    while (order > 32 && (order + 32) * order * type_size(task->type) > site->budget / 2)
        order = round_up(order / 2, 32);
    return order;
}

static void run_task(const struct task *task, void *context) {
    struct worksite *site = context;
    if (site->lease.failure) {
        host_run_task(site->host, task);
        return;
    }
    if (task->routine != GPUBLAS_GEMM && task_depth(task) > largest_order(site, task)) {
        task_split_triangle(task, largest_order(site, task), run_task, site);
        return;
    }
    struct layout layout = layout_for(task, site->budget);
    if (task->batch == 1 ||
        (layout.bytes <= site->budget && layout.bytes / layout.items <= LARGEST_BATCHED_BYTES)) {
        run_blocks(site, task, &layout);
        return;
    }
    for (int64_t item = 0; item < task->batch; item++) {
        struct task one = task_items(task, item, 1);
        run_task(&one, site);
    }
}

struct sharing {
    struct task task;
    struct work work;
    const struct device_set *set;
    struct blas *host;
    _Atomic enum outcome failure;
};

/* Shares are runs of a batch's matrices, or of the output's columns, or its rows where a product has more. */
static bool shares_rows(const struct task *task) {
    return task->routine == GPUBLAS_GEMM && task->out.rows > task->out.columns;
}

static double weight_before(const struct task *task, int64_t cut) {
    if (task->out.shape == GENERAL)
        return (double)cut;
    double n = (double)task->out.columns, left = (double)min_int(cut, task->out.columns);
    return task->out.lower ? left * (2 * n - left) : left * left;
}

/* Where the first `devices` devices' shares end, in proportion to their speeds. */
static int64_t share_end(const struct sharing *sharing, int64_t length, int64_t devices) {
    double speed = 0, all = 0;
    for (int i = 0; i < sharing->set->count; i++) {
        all += sharing->set->devices[i]->listed.info.flops[sharing->task.type];
        speed = i < devices ? all : speed;
    }
    int64_t step = sharing->task.batch > 1 ? divide_up(length, 1024) : round_up(divide_up(length, 1024), 32),
            end = 0;
    if (devices == sharing->set->count)
        return length;
    while (end < length && weight_before(&sharing->task, end + step / 2) <
                               weight_before(&sharing->task, length) * speed / all)
        end += step;
    return min_int(end, length);
}

static void run_share(void *context, int64_t index) {
    struct sharing *sharing = context;
    const struct task *task = &sharing->task;
    struct region region = task_region(task);
    int64_t length = task->batch > 1 ? task->batch : shares_rows(task) ? region.rows : region.columns;
    int64_t first = share_end(sharing, length, index), count = share_end(sharing, length, index + 1) - first;
    if (count == 0)
        return;
    region = shares_rows(task) ? (struct region){first, 0, count, region.columns}
                               : (struct region){0, first, region.rows, count};
    struct task part =
        task->batch > 1 ? task_items(task, first, count) : task_part(task, view_clip(&task->out, region));
    struct worksite site = {.host = sharing->host, .budget = device_budget(sharing->set->devices[index])};
    lease_begin(&site.lease, sharing->set->devices[index],
                divide_up(cpu_budget().threads, sharing->set->count), &sharing->work);
    run_task(&part, &site);
    lease_end(&site.lease);
    if (site.lease.failure)
        sharing->failure = site.lease.failure;
}

enum outcome offload_level3(const gpublas_op *op, const struct device_set *set, struct blas *host) {
    struct sharing sharing = {task_from_op(op), op_work(op), set, host, OUTCOME_DONE};
    if (op->routine == GPUBLAS_TRMM)
        host_apply_alpha(&sharing.task);
    pool_for(set->count, set->count, run_share, &sharing);
    return sharing.failure;
}
