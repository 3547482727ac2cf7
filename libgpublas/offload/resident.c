/* Operations on the program's own device memory. Operands that are in ordinary memory are staged whole. */
#include "backends/device.h"
#include "base/share.h"
#include "call/op.h"
#include "call/task.h"
#include "host/run.h"
#include "offload/offload.h"
#include "offload/pipeline.h"

#include <stdlib.h>

enum { SMALLEST_PAGE = 4096, COLUMNS_AT_ONCE = 1024 };

void resident_abort(const char *cause) {
    log_line("cannot finish a call on device memory, and will not return a wrong result: %s", cause);
    abort();
}

struct whereabouts {
    int location;
    int64_t resident, pageable; /* how many addresses are which */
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
        if (location == GPUBLAS_PAGEABLE)
            found->pageable++;
        else if (found->resident++ == 0 || location >= 0)
            found->location = location;
    }
}

static enum operand first_used(const gpublas_op *op) {
    return op_only_scales(op) ? OPERAND_C : OPERAND_A;
}

int resident_location(const struct call *call, const gpublas_plugin_table *plugin) {
    struct whereabouts found = {GPUBLAS_PAGEABLE, 0, 0};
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
    else if (routine_is_triangular(op.routine))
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
        struct view host = op_view(op, operand), twin = place_twin(op->type, &host, op->batch, &used);
        *op_matrix(&on_device, operand) = twin.matrix;
        output = transfer_of(op->type, &host, &twin, twin.matrix.stride ? op->batch : 1);
        if (operand != OPERAND_C || routine_is_triangular(op->routine))
            plan_upload_stored(&plan, output);
    }
    if (staged[OPERAND_C])
        on_device.beta = 0;
    add_ops(&plan, on_device, row_by_row ? 1 : lease->device->info.largest_triangle);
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
        struct whereabouts found = {GPUBLAS_PAGEABLE, 0, 0};
        locate(&found, device_plugin(lease->device), op, operand);
        staged[operand] = found.pageable;
        mixed |= found.pageable && found.resident;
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
        columns.batch = least(COLUMNS_AT_ONCE, op->n - first);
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

void offload_resident(const gpublas_op *op, struct device *device) {
    struct lease lease;
    lease_begin(&lease, device, share()->threads);
    if (lease.failure || !lease_check(&lease, device_plugin(device)->await_program(device->handle)))
        resident_abort(lease.cause);
    if (op->routine == GPUBLAS_DOT && op->m > 1 && op->n > 1)
        element_store(op->type, matrix_address(&op->c, op->type, 0), matrix_dot(&lease, op));
    else
        run_located(&lease, op,
                    op->routine == GPUBLAS_TRMM && !op_only_scales(op) && !output_is_finite(&lease, op));
    lease_end(&lease);
}
