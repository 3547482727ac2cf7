/* A factorization or solve on a device, in three runs: upload, compute, download. The download begins only
 * when the result is known to be good, and a backup undoes it if it fails halfway. */
#include "backends/device.h"
#include "base/share.h"
#include "base/team.h"
#include "call/op.h"
#include "offload/backup.h"
#include "offload/offload.h"
#include "offload/pipeline.h"

#include <stdlib.h>

/* The operands a, c and the vector b. */
struct job {
    const struct call *call;
    struct lease lease;
    gpublas_op op; /* on the arena */
    struct transfer inputs[OPERANDS], outputs[OPERANDS];
    int input_count, output_count;
    int64_t arena_bytes;
    int32_t *pivots, info;
    int64_t pivot_count;
    struct backup backups[OPERANDS];
};

enum { READ = 1, WRITTEN = 2 };

static void add_operand(struct job *job, enum operand operand, gpublas_type type, struct view host, int use) {
    if (host.rows == 0 || host.columns == 0)
        return;
    struct view twin = place_twin(type, &host, 1, &job->arena_bytes);
    struct transfer transfer = transfer_of(type, &host, &twin, 1);
    *op_matrix(&job->op, operand) = twin.matrix;
    /* An operation counts all its offsets in its own type. */
    op_matrix(&job->op, operand)->offset = twin.matrix.offset * type_size(type) / type_size(job->op.type);
    transfer.finite_only = host.matrix.memory != job->pivots;
    if (use & READ)
        job->inputs[job->input_count++] = transfer;
    /* Eigenvectors fill both triangles. Without them, LAPACK promises nothing of the matrix. */
    if (job->op.routine == GPUBLAS_SYEVD)
        transfer.host.shape = GENERAL;
    if ((use & WRITTEN) && (job->op.routine != GPUBLAS_SYEVD || operand == OPERAND_B || job->op.job == 'V'))
        job->outputs[job->output_count++] = transfer;
}

static struct view vector_at(void *address, int64_t length) {
    return view_dense((gpublas_matrix){.memory = address, .ld = length}, length, 1);
}

/* Pivots travel as 32-bit integers, which a transfer takes for floats. Ones that no getrf gives stay on the
 * host. */
static bool add_pivots(struct job *job, int64_t count, int use) {
    job->pivots = calloc(count, sizeof *job->pivots);
    job->pivot_count = use & WRITTEN ? count : 0;
    for (int64_t i = 0; job->pivots && (use & READ) && i < count; i++) {
        int64_t pivot = call_integer(job->call, ARG_B, i);
        if (pivot < 1 || pivot > count)
            return false;
        job->pivots[i] = (int32_t)pivot;
    }
    if (job->pivots)
        add_operand(job, OPERAND_B, GPUBLAS_S, vector_at(job->pivots, count), use);
    return job->pivots;
}

static bool add_operands(struct job *job, const gpublas_op *op) {
    bool factors_a = op->routine == GPUBLAS_GESV || op->routine == GPUBLAS_POSV;
    add_operand(job, OPERAND_A, op->type, op_view(op, OPERAND_A), factors_a ? READ | WRITTEN : READ);
    add_operand(job, OPERAND_C, op->type, op_view(op, OPERAND_C), READ | WRITTEN);
    switch (op->routine) {
    case GPUBLAS_GETRF:
        return add_pivots(job, least(op->m, op->n), WRITTEN);
    case GPUBLAS_GESV:
        return add_pivots(job, op->m, WRITTEN);
    case GPUBLAS_GETRS:
    case GPUBLAS_GETRI:
        return add_pivots(job, op->m, READ);
    case GPUBLAS_GEQRF:
        add_operand(job, OPERAND_B, op->type, vector_at(op->b.memory, least(op->m, op->n)), WRITTEN);
        return true;
    case GPUBLAS_ORGQR:
        add_operand(job, OPERAND_B, op->type, vector_at(op->b.memory, op->k), READ);
        return true;
    case GPUBLAS_SYEVD:
        add_operand(job, OPERAND_B, type_real(op->type), vector_at(op->b.memory, op->n), WRITTEN);
        return true;
    default:
        return true;
    }
}

/* gesv and posv are a factorization and a solve. */
static int device_ops(const gpublas_op *op, gpublas_op ops[2]) {
    ops[0] = ops[1] = *op;
    if (op->routine != GPUBLAS_GESV && op->routine != GPUBLAS_POSV)
        return 1;
    ops[0].routine = op->routine == GPUBLAS_GESV ? GPUBLAS_GETRF : GPUBLAS_POTRF;
    ops[0].n = op->m;
    ops[0].c = op->a;
    ops[1].routine = op->routine == GPUBLAS_GESV ? GPUBLAS_GETRS : GPUBLAS_POTRS;
    return 2;
}

static void add_workspace(struct job *job) {
    struct device *device = job->lease.device;
    gpublas_op ops[2];
    size_t largest = 0, bytes = 0;
    for (int i = 0, count = device_ops(&job->op, ops); i < count && !job->lease.failure; i++)
        if (lease_check(&job->lease, device_plugin(device)->workspace(device->handle, &ops[i], &bytes)))
            largest = most((int64_t)largest, (int64_t)bytes);
    job->op.work = (gpublas_matrix){.offset = job->arena_bytes / type_size(job->op.type), .ld = 1};
    job->arena_bytes += (int64_t)largest;
}

static void compute(struct job *job) {
    struct view info = vector_at(&job->info, 1);
    struct view twin = device_twin(GPUBLAS_S, &info, job->op.work.offset * type_size(job->op.type));
    gpublas_op ops[2];
    for (int i = 0, count = device_ops(&job->op, ops); i < count; i++) {
        struct plan plan = {0};
        plan_op(&plan, &ops[i]);
        plan_download(&plan, transfer_of(GPUBLAS_S, &info, &twin, 1));
        pipeline_run(&job->lease, &plan, job->arena_bytes, NULL);
        if (!job->lease.failure && job->info != 0)
            job->lease.failure = REASON_SINGULAR;
    }
}

static void compute_or_back_up(void *context, int64_t index) {
    struct job *job = context;
    if (index == 0)
        compute(job);
    for (int i = 0; index == 1 && i < job->output_count; i++)
        backup_take(&job->backups[i], &job->outputs[i]);
}

static void run(struct job *job) {
    struct plan up = {0}, down = {0};
    for (int i = 0; i < job->input_count; i++)
        plan_upload_stored(&up, job->inputs[i]);
    pipeline_run(&job->lease, &up, job->arena_bytes, NULL);
    if (job->lease.failure)
        return;
    team_for(2, 2, compute_or_back_up, job);
    for (int i = 0; i < job->output_count; i++) {
        plan_download_stored(&down, job->outputs[i]);
        down.incomplete |= !job->backups[i].copy;
    }
    bool spoiled = pipeline_run(&job->lease, &down, job->arena_bytes, NULL) && job->lease.failure;
    for (int i = 0; i < job->output_count; i++) {
        if (spoiled)
            backup_restore(&job->backups[i]);
        backup_free(&job->backups[i]);
    }
}

/* getri reports a zero pivot, which no device operation would. */
static bool has_zero_on_diagonal(const gpublas_op *op) {
    const char *c = matrix_address(&op->c, op->type, 0);
    for (int64_t i = 0; i < op->n; i++)
        if (element_load(op->type, c + i * (op->c.ld + 1) * type_size(op->type)) == 0)
            return true;
    return false;
}

/* On success LAPACK leaves a good workspace length in each workspace. The one given was good enough. */
static void report_success(const struct job *job) {
    const struct call *call = job->call;
    for (int64_t i = 0; i < job->pivot_count; i++)
        call_store_integer(call, ARG_B, i, job->pivots[i]);
    call_store_integer(call, ARG_INFO, 0, 0);
    if (call->at[ARG_WORK])
        element_store(call->type, call->at[ARG_WORK], (double)call_integer(call, ARG_LWORK, 0));
    if (call->at[ARG_RWORK])
        element_store(type_real(call->type), call->at[ARG_RWORK], (double)call_integer(call, ARG_LRWORK, 0));
    if (call->at[ARG_IWORK])
        call_store_integer(call, ARG_IWORK, 0, call_integer(call, ARG_LIWORK, 0));
}

enum reason offload_lapack(const struct call *call, const gpublas_op *op, struct device *device) {
    if (op->routine == GPUBLAS_GETRI && has_zero_on_diagonal(op))
        return REASON_SINGULAR;
    struct job job = {.call = call, .op = *op};
    lease_begin(&job.lease, device, share()->threads);
    if (!add_operands(&job, op) && !job.lease.failure)
        job.lease.failure = REASON_UNSUPPORTED;
    add_workspace(&job);
    run(&job);
    lease_end(&job.lease);
    if (!job.lease.failure)
        report_success(&job);
    free(job.pivots);
    return job.lease.failure;
}
