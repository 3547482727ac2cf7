/* Transfers and operations collect in a plan, which runs when the host needs something from the device. */
#include "lapack/job.h"

#include "base/cpu_budget.h"
#include "base/pool.h"
#include "call/op.h"
#include "lapack/backup.h"
#include "lapack/memory.h"
#include "offload/pipeline.h"

#include <float.h>
#include <math.h>

enum { MOST_INPUTS = 4, MOST_OUTPUTS = 6, MOST_UNSEEN_STEPS = 16 };

struct job {
    gpublas_type type;
    struct lease lease;
    struct job_memory memory;
    struct plan plan;
    gpublas_scratch scratch; /* the last step's, which later ones reuse */
    struct backup backups[MOST_INPUTS];
    struct transfer outputs[MOST_OUTPUTS];
    /* Steps whose `info` comes down with the next fetch. */
    gpublas_int64s infos;
    enum outcome otherwise[MOST_UNSEEN_STEPS];
    int unseen_steps, backup_count, output_count;
    bool was_remedied;
};

static void release_host_memory(void *context) {
    struct job *job = context;
    while (job->backup_count)
        backup_free(&job->backups[--job->backup_count]);
    memory_release_host(&job->memory);
}

enum outcome job_run(const struct call *call, struct device *device, const struct work *work,
                     void (*driver)(struct job *job, const struct call *call)) {
    struct job job = {.type = call->type};
    struct jump_guard guard;
    jump_guard_begin(&guard, release_host_memory, &job);
    lease_begin(&job.lease, device, cpu_budget().threads, work);
    memory_begin(&job.memory, &job.lease);
    driver(&job, call);
    plan_free(&job.plan);
    memory_release_device(&job.memory);
    lease_end(&job.lease);
    jump_guard_end(&guard);
    release_host_memory(&job);
    return job.lease.failure ? job.lease.failure : job.was_remedied ? OUTCOME_REMEDIED : OUTCOME_DONE;
}

gpublas_type job_type(const struct job *job) {
    return job->type;
}

bool job_is_well(const struct job *job) {
    return !job->lease.failure;
}

void job_require(struct job *job, bool condition, enum outcome otherwise) {
    if (!condition)
        lease_fail(&job->lease, otherwise, "");
}

void job_note_remedy(struct job *job) {
    job->was_remedied = true;
}

/* Returns whether anything came down. */
static bool flush(struct job *job) {
    return pipeline_run(&job->lease, &job->plan, 0, NULL);
}

static void take_backups(struct job *job) {
    for (int i = 0; i < job->backup_count; i++)
        backup_take(&job->backups[i]);
}

static void flush_or_back_up(void *job, int64_t index) {
    if (index == 0)
        flush(job);
    else
        take_backups(job);
}

/* The host has nothing else to do while the device computes. */
static void flush_and_back_up(struct job *job) {
    bool lacks_backup = job_is_well(job) && job->backup_count && !job->backups[job->backup_count - 1].copy;
    pool_for(2, 1 + lacks_backup, flush_or_back_up, job);
}

static struct view matrix_of(struct job *job, gpublas_type type, int64_t rows, int64_t columns) {
    int64_t ld = device_ld(type, max_int(rows, 1));
    gpublas_scratch part = memory_on_device(&job->memory, ld * columns * type_size(type));
    return view_dense((gpublas_matrix){part.memory, (int64_t)part.offset / type_size(type), ld, 0, false},
                      rows, columns);
}

struct view job_matrix(struct job *job, int64_t rows, int64_t columns) {
    return matrix_of(job, job->type, rows, columns);
}

void *job_host_memory(struct job *job, int64_t bytes) {
    return memory_on_host(&job->memory, bytes);
}

static struct view host_view(void *memory, int64_t rows, int64_t columns) {
    return memory ? view_dense((gpublas_matrix){.memory = memory, .ld = max_int(rows, 1)}, rows, columns)
                  : (struct view){0};
}

struct view job_host_matrix(struct job *job, int64_t rows, int64_t columns) {
    return host_view(job_host_memory(job, rows * columns * type_size(job->type)), rows, columns);
}

/* Within this range a check's products neither overflow nor lose digits to underflow. */
enum outcome outcome_of_scale(gpublas_type type, double norm) {
    bool twice = gpublas_type_is_double(type);
    double margin = twice ? 0x1p80 : 0x1p40;
    if (!isfinite(norm))
        return OUTCOME_NOT_FINITE;
    return norm >= (twice ? DBL_MIN : FLT_MIN) * margin && norm <= (twice ? DBL_MAX : FLT_MAX) / margin
               ? OUTCOME_DONE
               : OUTCOME_BADLY_SCALED;
}

void job_require_scale(struct job *job, double norm) {
    job_require(job, !outcome_of_scale(job->type, norm), outcome_of_scale(job->type, norm));
}

struct input job_input(struct job *job, struct view host, unsigned use) {
    _Atomic double *sums = job_host_memory(job, host.columns * (int64_t)sizeof *sums);
    struct input input = {host, host, 0, sums};
    input.device.matrix = job_matrix(job, host.rows, host.columns).matrix;
    struct transfer transfer = transfer_of(job->type, &host, &input.device, 1);
    transfer.column_sums = sums;
    (use & IN_FULL ? plan_upload : plan_upload_stored)(&job->plan, transfer);
    if (use & IN_FULL)
        input.device.shape = GENERAL;
    if (use & OVERWRITES)
        job->backups[job->backup_count++] = (struct backup){.type = job->type, .of = view_as_stored(host)};
    flush(job);
    for (int64_t j = 0; j < host.columns && job_is_well(job); j++) {
        job_require(job, isfinite(sums[j]), OUTCOME_NOT_FINITE);
        input.norm = max_real(input.norm, sums[j]);
    }
    job_require_scale(job, input.norm);
    return input;
}

void job_send_to(struct job *job, struct view host, struct view device) {
    plan_upload(&job->plan, transfer_of(job->type, &host, &device, 1));
}

struct view job_send(struct job *job, struct view host) {
    struct view device = job_matrix(job, host.rows, host.columns);
    job_send_to(job, host, device);
    return device;
}

static struct view column_at(void *memory, int64_t offset, int64_t count) {
    return view_dense((gpublas_matrix){memory, offset, count, 0, false}, count, 1);
}

/* A transfer only copies bits, so integers travel as the type of their size. */
static const gpublas_type INTEGER_CARRIER = GPUBLAS_D;

/* Runs the plan. Returns whether the last step has succeeded. */
static bool catch_up(struct job *job) {
    int64_t infos[MOST_UNSEEN_STEPS] = {0}, count = job->unseen_steps;
    struct view host = host_view(infos, count, 1),
                device = column_at(job->infos.memory, job->infos.offset, count);
    if (count)
        plan_download(&job->plan, transfer_of(INTEGER_CARRIER, &host, &device, 1));
    flush_and_back_up(job);
    for (int i = 0; i < count; i++)
        job_require(job, infos[i] == 0 || !job->otherwise[i], job->otherwise[i]);
    job->unseen_steps = 0;
    return job_is_well(job) && infos[max_int(count - 1, 0)] == 0;
}

static struct view fetch_as(struct job *job, gpublas_type type, struct view device) {
    struct view host = host_view(job_host_memory(job, device.rows * device.columns * type_size(type)),
                                 device.rows, device.columns);
    plan_download(&job->plan, transfer_of(type, &host, &device, 1));
    catch_up(job);
    return job_is_well(job) ? host : (struct view){0};
}

struct view job_fetch(struct job *job, struct view device) {
    return fetch_as(job, job->type, device);
}

gpublas_reals job_reals(struct job *job, int64_t count) {
    gpublas_matrix matrix = matrix_of(job, type_real(job->type), count, 1).matrix;
    return (gpublas_reals){matrix.memory, matrix.offset};
}

double *job_fetch_reals(struct job *job, gpublas_reals reals, int64_t count) {
    gpublas_type type = type_real(job->type);
    struct view host = fetch_as(job, type, column_at(reals.memory, reals.offset, count));
    double *values = job_host_memory(job, count * (int64_t)sizeof *values);
    for (int64_t i = 0; values && i < count; i++)
        values[i] = __real__ view_load(&host, type, i, 0);
    return values;
}

gpublas_int64s job_integers(struct job *job, int64_t count) {
    gpublas_matrix matrix = matrix_of(job, INTEGER_CARRIER, count, 1).matrix;
    return (gpublas_int64s){matrix.memory, matrix.offset};
}

gpublas_int64s job_send_integers(struct job *job, int64_t *values, int64_t count) {
    gpublas_int64s integers = job_integers(job, count);
    struct view host = host_view(values, count, 1),
                device = column_at(integers.memory, integers.offset, count);
    plan_upload(&job->plan, transfer_of(INTEGER_CARRIER, &host, &device, 1));
    return integers;
}

int64_t *job_fetch_integers(struct job *job, gpublas_int64s integers, int64_t count) {
    return fetch_as(job, INTEGER_CARRIER, column_at(integers.memory, integers.offset, count)).matrix.memory;
}

void job_operate(struct job *job, const gpublas_op *op) {
    struct task task = task_from_op(op);
    if (!job_is_well(job) || op_is_empty(op))
        return;
    if (op_is_triangular(op))
        task_split_triangle(&task, job->lease.device->listed.info.largest_triangle, plan_task, &job->plan);
    else
        plan_op(&job->plan, op);
}

static void equip(struct job *job, gpublas_step *step, enum outcome otherwise) {
    const struct device *device = job->lease.device;
    size_t bytes = 0;
    if (job->unseen_steps == MOST_UNSEEN_STEPS)
        catch_up(job);
    if (!job_is_well(job) ||
        !lease_check(&job->lease, device->plugin->step_scratch(device->handle, step, &bytes)))
        return;
    if (bytes > job->scratch.bytes)
        job->scratch = memory_on_device(&job->memory, (int64_t)bytes);
    if (!job->infos.memory)
        job->infos = job_integers(job, MOST_UNSEEN_STEPS);
    step->scratch = job->scratch;
    step->info = (gpublas_int64s){job->infos.memory, job->infos.offset + job->unseen_steps};
    job->otherwise[job->unseen_steps++] = otherwise;
}

void job_step(struct job *job, gpublas_step step, enum outcome otherwise) {
    step.type = job->type;
    if (step.routine != GPUBLAS_ADD)
        equip(job, &step, otherwise);
    if (job_is_well(job))
        plan_solver_step(&job->plan, &step);
}

bool job_try_step(struct job *job, gpublas_step step) {
    job_step(job, step, OUTCOME_DONE);
    return catch_up(job);
}

void job_output(struct job *job, struct view device, struct view host) {
    if (host.rows && host.columns)
        job->outputs[job->output_count++] = transfer_of(job->type, &host, &device, 1);
}

/* The backups undo a download that fails half way. */
bool job_commit(struct job *job) {
    catch_up(job);
    if (!job_is_well(job))
        return false;
    take_backups(job);
    for (int i = 0; i < job->backup_count; i++)
        job_require(job, job->backups[i].copy, OUTCOME_NO_MEMORY);
    for (int i = 0; i < job->output_count; i++)
        plan_download_stored(&job->plan, job->outputs[i]);
    bool is_spoiled = flush(job) && !job_is_well(job);
    for (int i = 0; is_spoiled && i < job->backup_count; i++)
        backup_restore(&job->backups[i]);
    return job_is_well(job);
}
