/* A dot product on a device: a partial sum for each part, added up on the host. */
#include "backends/device.h"
#include "base/cpu_budget.h"
#include "call/op.h"
#include "host/threads.h"
#include "offload/offload.h"
#include "offload/pipeline.h"

enum { MOST_PARTS = 64, SUMS_BYTES = 1024 };

static const int64_t LARGEST_PART_BYTES = 8 * MIB;

/* Parts have no padding on the device, where they are plain vectors. */
static gpublas_matrix stage_part(struct plan *plan, gpublas_type type, struct view host, int64_t *used) {
    struct view on_device = view_dense((gpublas_matrix){.offset = *used / type_size(type), .ld = host.rows},
                                       host.rows, host.columns);
    plan_upload(plan, transfer_of(type, &host, &on_device, 1));
    *used += round_up(host.rows * host.columns * type_size(type), 256);
    return on_device.matrix;
}

/* Adds to `*sum`, and returns the bytes of device memory that this needed. */
static int64_t sum_parts(struct lease *lease, const gpublas_op *op, const struct grid *grid, int64_t first,
                         int64_t count, double *sum) {
    struct plan plan = {0};
    int64_t used = SUMS_BYTES;
    for (int64_t i = 0; i < count; i++) {
        struct region region = grid_part(grid, first + i);
        gpublas_op part = *op;
        part.m = region.rows;
        part.n = region.columns;
        part.a = stage_part(&plan, op->type, view_part(op_view(op, OPERAND_A), region), &used);
        part.b = stage_part(&plan, op->type, view_part(op_view(op, OPERAND_B), region), &used);
        part.c = (gpublas_matrix){.offset = i, .ld = 1};
        plan_op(&plan, &part);
    }
    double sums[MOST_PARTS];
    struct view host = view_dense((gpublas_matrix){.memory = sums, .ld = 1}, 1, count),
                on_device = device_view(op->type, &host, 0);
    plan_download(&plan, transfer_of(op->type, &host, &on_device, 1));
    pipeline_run(lease, &plan, used, NULL);
    for (int64_t i = 0; i < count && !lease->failure; i++)
        *sum += __real__ element_load(op->type, (char *)sums + i * type_size(op->type));
    return used;
}

/* Returns the bytes that the last run needed. */
static int64_t run_within(struct lease *lease, const gpublas_op *op, int64_t budget) {
    int64_t room = budget - SUMS_BYTES, part_bytes = min_int(room / 2 / 256 * 256, LARGEST_PART_BYTES);
    int64_t at_once = min_int(room / (2 * part_bytes), MOST_PARTS), used = 0;
    struct grid grid = grid_of((struct region){0, 0, op->m, op->n}, part_bytes / type_size(op->type));
    double sum = 0;
    for (int64_t first = 0; first < grid.count && !lease->failure; first += at_once)
        used = sum_parts(lease, op, &grid, first, min_int(at_once, grid.count - first), &sum);
    element_store(op->type, matrix_address(&op->c, op->type, 0), sum);
    return used;
}

/* A dot product changes no operand, so after a failure it simply starts again. */
enum outcome offload_dot(const gpublas_op *op, struct device *device) {
    struct lease lease;
    struct work work = op_work(op);
    lease_begin(&lease, device, cpu_budget().threads, &work);
    for (int64_t budget = device_budget(device);
         lease_shrink(&lease, &budget, run_within(&lease, op, budget));)
        ;
    lease_end(&lease);
    if (lease.failure)
        threads_dot(op);
    return lease.failure;
}
