#include "offload/plan.h"

#include <stdlib.h>

enum { AREA_ALIGNMENT = 256, COLUMN_ALIGNMENT = 128, FEWEST_PADDED_ROWS = 64, TRIANGLE_PANELS = 16 };

void plan_free(struct plan *plan) {
    for (int queue = 0; queue < GPUBLAS_QUEUES; queue++)
        free(plan->queues[queue].steps);
    *plan = (struct plan){0};
}

static void add(struct plan *plan, int queue, const struct step *step) {
    struct queue_plan *list = &plan->queues[queue];
    if (list->count == list->capacity) {
        struct step *steps = reallocarray(list->steps, 2 * list->capacity + 4, sizeof *steps);
        if (!steps) {
            plan->incomplete = true;
            return;
        }
        list->steps = steps;
        list->capacity = 2 * list->capacity + 4;
    }
    list->steps[list->count++] = *step;
}

static void add_upload(struct plan *plan, struct transfer transfer) {
    struct step step = {.after = {[GPUBLAS_COMPUTE_0] = plan->reusable_after[0], plan->reusable_after[1]},
                        .transfer = transfer};
    if (!region_is_empty(transfer.region))
        add(plan, GPUBLAS_UPLOADS, &step);
}

void plan_upload(struct plan *plan, struct transfer transfer) {
    transfer.mirrors = transfer.host.shape == SYMMETRIC || transfer.host.shape == HERMITIAN;
    add_upload(plan, transfer);
}

static void add_computation(struct plan *plan, struct step step) {
    step.after[GPUBLAS_UPLOADS] = plan->queues[GPUBLAS_UPLOADS].count;
    /* Its own queue is in order. */
    step.after[GPUBLAS_COMPUTE_0 + !plan->lane] = plan->computed[!plan->lane];
    add(plan, GPUBLAS_COMPUTE_0 + plan->lane, &step);
}

void plan_op(struct plan *plan, const gpublas_op *op) {
    add_computation(plan, (struct step){.op = *op});
}

void plan_solver_step(struct plan *plan, const gpublas_step *solver) {
    add_computation(plan, (struct step){.is_solver = true, .solver = *solver});
}

void plan_task(const struct task *task, void *plan) {
    gpublas_op op = task_to_op(task);
    plan_op(plan, &op);
}

void plan_download(struct plan *plan, struct transfer transfer) {
    int queue = GPUBLAS_COMPUTE_0 + plan->lane;
    transfer.region = view_clip(&transfer.host, transfer.region);
    struct step step = {.transfer = transfer};
    step.after[queue] = plan->queues[queue].count;
    if (!region_is_empty(transfer.region))
        add(plan, GPUBLAS_DOWNLOADS, &step);
}

void plan_await_ops(struct plan *plan) {
    for (int lane = 0; lane < 2; lane++)
        plan->computed[lane] = plan->queues[GPUBLAS_COMPUTE_0 + lane].count;
}

void plan_switch_lane(struct plan *plan) {
    plan->lane ^= 1;
}

struct transfer transfer_of(gpublas_type type, const struct view *host, const struct view *on_device,
                            int64_t batch) {
    return (struct transfer){.type = type,
                             .host = view_as_stored(*host),
                             .device = on_device->matrix,
                             .region = {0, 0, host->rows, host->columns * batch}};
}

struct transfer transfer_of_part(gpublas_type type, const struct view *host, const struct view *on_device,
                                 struct region region) {
    struct transfer transfer = transfer_of(type, host, on_device, 1);
    transfer.region = host->transposed ? region_transposed(region) : region;
    return transfer;
}

static struct grid panels_of(const struct transfer *transfer) {
    struct region whole = transfer->region;
    int64_t width = transfer->host.shape == GENERAL
                        ? whole.columns
                        : round_up(divide_up(whole.columns, TRIANGLE_PANELS), 128);
    return grid_of_parts(whole, whole.rows, width);
}

void plan_upload_stored(struct plan *plan, struct transfer transfer) {
    struct grid panels = panels_of(&transfer);
    for (int64_t i = 0; i < panels.count; i++) {
        transfer.region = view_clip(&transfer.host, grid_part(&panels, i));
        add_upload(plan, transfer);
    }
}

void plan_download_stored(struct plan *plan, struct transfer transfer) {
    struct grid panels = panels_of(&transfer);
    for (int64_t i = 0; i < panels.count; i++) {
        transfer.region = grid_part(&panels, i);
        plan_download(plan, transfer);
    }
}

int64_t device_ld(gpublas_type type, int64_t rows) {
    return rows < FEWEST_PADDED_ROWS ? rows : round_up(rows, COLUMN_ALIGNMENT / type_size(type));
}

static bool is_shared_by_batch(const struct view *host) {
    return !host->matrix.listed && host->matrix.stride == 0;
}

struct view device_view(gpublas_type type, const struct view *host, int64_t offset) {
    struct view on_device = *host;
    int64_t ld = device_ld(type, host->rows);
    on_device.matrix = (gpublas_matrix){.offset = offset / type_size(type),
                                        .ld = ld,
                                        .stride = is_shared_by_batch(host) ? 0 : ld * host->columns};
    return on_device;
}

int64_t device_view_bytes(gpublas_type type, const struct view *host, int64_t batch) {
    int64_t matrices = is_shared_by_batch(host) ? 1 : batch;
    return round_up(device_ld(type, host->rows) * host->columns * matrices * type_size(type), AREA_ALIGNMENT);
}

struct view place_device_view(gpublas_type type, const struct view *host, int64_t batch, int64_t *used) {
    struct view on_device = device_view(type, host, *used);
    *used += device_view_bytes(type, host, batch);
    return on_device;
}
