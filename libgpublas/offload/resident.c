/* Operations on the program's own device memory. Operands that are in ordinary memory are staged whole. */
#include "backends/start.h"
#include "base/cpu_budget.h"
#include "call/op.h"
#include "call/task.h"
#include "host/run.h"
#include "offload/offload.h"
#include "offload/pipeline.h"

#include <stdlib.h>

enum { SMALLEST_PAGE = 4096, COLUMNS_AT_ONCE = 1024 };

__attribute__((noreturn)) static void resident_abort(const char *cause) {
    log_line("cannot finish a call on device memory, and will not return a wrong result: %s", cause);
    abort();
}

struct whereabouts {
    int location;
    int64_t resident, on_host; /* how many addresses are which */
};

/* Asking the driver is slow, and the small matrices of a batch share pages. */
static void locate(struct whereabouts *found, const gpublas_plugin_table *plugin, const gpublas_op *op,
                   enum operand operand) {
    struct view view = op_view(op, operand);
    uintptr_t page = UINTPTR_MAX;
    for (int64_t item = 0; view.rows && view.columns && item < (view.matrix.listed ? op->batch : 1); item++) {
        const char *address = matrix_address(&view.matrix, op->type, item);
        if ((uintptr_t)address / SMALLEST_PAGE == page)
            continue;
        page = (uintptr_t)address / SMALLEST_PAGE;
        int location = plugin->locate(address);
        if (location >= 0 && found->location >= 0 && location != found->location)
            resident_abort("the operands are on different devices");
        if (location == GPUBLAS_HOST_MEMORY)
            found->on_host++;
        else if (found->resident++ == 0 || location >= 0)
            found->location = location;
    }
}

static enum operand first_used(const gpublas_op *op) {
    return op_only_scales(op) ? OPERAND_C : OPERAND_A;
}

static int location_of(const struct call *call, const gpublas_plugin_table *plugin) {
    struct whereabouts found = {GPUBLAS_HOST_MEMORY, 0, 0};
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next(call, &cursor, &op);)
        for (enum operand operand = first_used(&op); operand < OPERANDS && !op_is_empty(&op); operand++)
            locate(&found, plugin, &op, operand);
    return found.location;
}

/* With k = 0 there is no input for the device to read. */
static gpublas_op as_scaling(gpublas_op op) {
    enum shape shape = op_view(&op, OPERAND_C).shape;
    op.routine = shape == GENERAL ? GPUBLAS_GEMM : shape == SYMMETRIC ? GPUBLAS_SYRK : GPUBLAS_HERK;
    op.transa = op.transb = 'N';
    op.k = 0;
    op.alpha = 0;
    op.a = op.b = op.c;
    return op;
}

/* cuBLAS has no gemmt, and its trmm spreads a NaN or Inf over a block, unless the block is a single row. */
static void add_ops(struct plan *plan, gpublas_op op, int64_t largest_triangle) {
    if (op_only_scales(&op))
        op = as_scaling(op);
    struct task task = task_from_op(&op);
    if (op.routine == GPUBLAS_GEMMT)
        task_split_shapes(&task, 1, plan_task, plan);
    else if (op_is_triangular(&op))
        task_split_triangle(&task, largest_triangle, plan_task, plan);
    else
        plan_op(plan, &op);
}

static void run_whole(struct lease *lease, const gpublas_op *op, const bool staged[OPERANDS],
                      bool row_by_row) {
    struct plan plan = {0};
    struct transfer output;
    gpublas_op on_device = *op;
    int64_t used = 0;
    for (enum operand operand = 0; operand < OPERANDS; operand++) {
        if (!staged[operand])
            continue;
        struct view host = op_view(op, operand), copy = place_device_view(op->type, &host, op->batch, &used);
        *op_matrix(&on_device, operand) = copy.matrix;
        output = transfer_of(op->type, &host, &copy, copy.matrix.stride ? op->batch : 1);
        if (operand != OPERAND_C || op_is_triangular(op))
            plan_upload_stored(&plan, output);
    }
    if (staged[OPERAND_C])
        on_device.beta = 0;
    add_ops(&plan, on_device, row_by_row ? 1 : lease->device->listed.info.largest_triangle);
    output.beta = op->beta;
    if (staged[OPERAND_C])
        plan_download_stored(&plan, output);
    pipeline_run(lease, &plan, used, NULL);
    if (lease->failure)
        resident_abort(lease->cause);
}

static void run_located(struct lease *lease, const gpublas_op *op, bool row_by_row) {
    bool staged[OPERANDS] = {false}, mixed = false;
    for (enum operand operand = first_used(op); operand < OPERANDS; operand++) {
        struct whereabouts found = {GPUBLAS_HOST_MEMORY, 0, 0};
        locate(&found, lease->device->plugin, op, operand);
        staged[operand] = found.on_host;
        mixed |= found.on_host && found.resident;
    }
    for (int64_t item = 0; mixed && item < op->batch; item++) {
        gpublas_op one = op_item(op, item);
        run_located(lease, &one, row_by_row);
    }
    if (!mixed && op_only_scales(op) && staged[OPERAND_C])
        host_scale(op);
    else if (!mixed)
        run_whole(lease, op, staged, row_by_row);
}

/* Padded matrices are no vectors, so each pair of columns becomes a 1 x 1 product. */
static double matrix_dot(struct lease *lease, const gpublas_op *op) {
    double sums[COLUMNS_AT_ONCE], sum = 0;
    gpublas_op columns = op_plain(GPUBLAS_GEMM, op->type, 1, 1, op->m);
    columns.transa = 'T';
    columns.c = (gpublas_matrix){sums, 0, 1, 1, false};
    for (int64_t first = 0; first < op->n; first += COLUMNS_AT_ONCE) {
        columns.batch = min_int(COLUMNS_AT_ONCE, op->n - first);
        columns.a = (gpublas_matrix){op->a.memory, first * op->a.ld, op->m, op->a.ld, false};
        columns.b = (gpublas_matrix){op->b.memory, first * op->b.ld, op->m, op->b.ld, false};
        run_located(lease, &columns, false);
        for (int64_t j = 0; j < columns.batch; j++)
            sum += __real__ element_load(op->type, (char *)sums + j * type_size(op->type));
    }
    return sum;
}

/* By its sum of squares, so huge values count as infinite too. */
static bool output_is_finite(struct lease *lease, const gpublas_op *op) {
    int64_t parts = gpublas_type_is_complex(op->type) ? 2 : 1;
    gpublas_op squares = op_plain(GPUBLAS_DOT, type_real(op->type), parts * op->m, op->n, 1);
    squares.a = squares.b = (gpublas_matrix){.memory = op->c.memory, .ld = parts * op->c.ld};
    return __builtin_isfinite(matrix_dot(lease, &squares));
}

/* Alpha comes first, as in `host_apply_alpha`. */
static void multiply_by_triangle(struct lease *lease, gpublas_op op) {
    gpublas_op scaling = op;
    scaling.beta = op.alpha;
    scaling.alpha = 0;
    op.alpha = 1;
    if (scaling.beta != 1)
        run_located(lease, &scaling, false);
    run_located(lease, &op, !output_is_finite(lease, &op));
}

static void run_resident(const gpublas_op *op, struct device *device) {
    struct lease lease;
    struct work work = op_work(op);
    lease_begin(&lease, device, cpu_budget().threads, &work);
    if (op->transa == 'R' || op->transb == 'R')
        resident_abort("no device conjugates without transposing");
    if (lease.failure || !lease_check(&lease, device->plugin->await_program(device->handle)))
        resident_abort(lease.cause);
    if (op->routine == GPUBLAS_DOT && op->m > 1 && op->n > 1)
        element_store(op->type, matrix_address(&op->c, op->type, 0), matrix_dot(&lease, op));
    else if (op->routine == GPUBLAS_TRMM && !op_only_scales(op))
        multiply_by_triangle(&lease, *op);
    else
        run_located(&lease, op, false);
    lease_end(&lease);
}

struct device *offload_if_resident(const struct call *call, struct backend *backend) {
    int location = location_of(call, backend->plugin);
    if (location == GPUBLAS_HOST_MEMORY)
        return NULL;
    struct device *device = device_for_location(backend, location);
    if (!device)
        resident_abort(backend->unavailable ? backend->cause
                                            : "its device is lost, or GPUBLAS_DEVICE leaves it out");
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next(call, &cursor, &op);)
        if (!op_is_empty(&op))
            run_resident(&op, device);
    return device;
}
