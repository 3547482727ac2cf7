/* One LAPACK call on one device. The job owns the memory, the backup and the commit, so that a driver is
 * straight-line code. After a failure every function does nothing, and gives empty matrices. */
#ifndef GPUBLAS_LAPACK_JOB_H
#define GPUBLAS_LAPACK_JOB_H

#include "backends/backend.h"
#include "call/call.h"
#include "call/view.h"
#include "offload/outcome.h"

struct job;

/* Unless the outcome is done, the caller's inputs are as they were, for the host to start afresh. */
enum outcome job_run(const struct call *call, struct device *device, const struct work *work,
                     void (*driver)(struct job *job, const struct call *call));

gpublas_type job_type(const struct job *job);
bool job_is_well(const struct job *job);

/* Fails the job unless the condition holds. */
void job_require(struct job *job, bool condition, enum outcome otherwise);

/* Whether a matrix of this norm is finite, and far enough from underflow and overflow for a check. */
enum outcome outcome_of_scale(gpublas_type type, double norm);
void job_require_scale(struct job *job, double norm);
/* Says that a first result has failed its check, and that another method is being tried. */
void job_note_remedy(struct job *job);

/* Memory, which lasts as long as the job. On the host it starts as zeros, and on the device as garbage. */
struct view job_matrix(struct job *job, int64_t rows, int64_t columns);
struct view job_host_matrix(struct job *job, int64_t rows, int64_t columns);
void *job_host_memory(struct job *job, int64_t bytes);

/* One of the caller's matrices, on the device. */
struct input {
    struct view host, device;
    double norm;                        /* the 1-norm of its stored part, to within a factor of 1.5 */
    const _Atomic double *column_norms; /* may be NULL */
};

enum use {
    READS = 0,
    OVERWRITES = 1, /* the commit will, so the job keeps a backup */
    IN_FULL = 2,    /* a triangle goes up with its mirror image or zeros, as a general matrix */
};

/* Fails if the matrix is not finite, or is so small or large that no result could be checked. */
struct input job_input(struct job *job, struct view host, unsigned use);

/* These copy any matrix in full. What is sent must stay as it is until something is fetched. */
struct view job_send(struct job *job, struct view host);
/* Into a matrix that nothing has used since the last fetch. */
void job_send_to(struct job *job, struct view host, struct view device);
struct view job_fetch(struct job *job, struct view device);

/* Vectors of reals and of integers. Fetching gives NULL after a failure. */
gpublas_reals job_reals(struct job *job, int64_t count);
double *job_fetch_reals(struct job *job, gpublas_reals reals, int64_t count);
gpublas_int64s job_integers(struct job *job, int64_t count);
gpublas_int64s job_send_integers(struct job *job, int64_t *values, int64_t count);
int64_t *job_fetch_integers(struct job *job, gpublas_int64s integers, int64_t count);

void job_operate(struct job *job, const gpublas_op *op);

/* These supply the type, scratch and info. If the step fails, the first fails the job at the next fetch, and
 * the second says so at once. */
void job_step(struct job *job, gpublas_step step, enum outcome otherwise);
bool job_try_step(struct job *job, gpublas_step step);

/* The commit will write the stored part of `host` from the device. */
void job_output(struct job *job, struct view device, struct view host);

/* Returns whether all outputs were written. The driver then stores the small ones itself. */
bool job_commit(struct job *job);

#endif
