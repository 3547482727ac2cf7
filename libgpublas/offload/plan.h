/* A plan: the steps on each of a device's queues, and what each waits for. Making one touches no device. */
#ifndef GPUBLAS_OFFLOAD_PLAN_H
#define GPUBLAS_OFFLOAD_PLAN_H

#include "call/task.h"

/* A region of a host view and of its copy on the device, which has the same rows and columns. */
struct transfer {
    gpublas_type type;
    struct view host; /* as stored */
    gpublas_matrix device;
    struct region region;
    scalar beta;                 /* downloads: what the caller's old values are multiplied by */
    bool whole_rows;             /* downloads: a fault must not leave a row half written */
    bool mirrors;                /* uploads: the other triangle goes up too, as a mirror image */
    bool finite_only;            /* uploads: a NaN or Inf ends the run */
    _Atomic double *column_sums; /* uploads: if set, gets the sum of magnitudes in each stored column */
};

struct step {
    int after[GPUBLAS_QUEUES]; /* how many steps of each queue must be complete */
    bool is_solver;
    union {
        struct transfer transfer;
        gpublas_op op; /* matrices whose memory is NULL are in the arena */
        gpublas_step solver;
    };
};

struct plan {
    struct queue_plan {
        struct step *steps;
        int count, capacity;
    } queues[GPUBLAS_QUEUES];
    int lane; /* the compute queue in use, 0 or 1 */
    /* A new operation waits for all uploads so far, and for this much of each compute queue. */
    int computed[2];
    /* A new upload waits for this much of each compute queue. */
    int reusable_after[2];
    bool incomplete; /* the host ran out of memory */
};

void plan_free(struct plan *plan);

/* The region goes up in full, with the mirror image or zeros that its view's shape implies. */
void plan_upload(struct plan *plan, struct transfer transfer);
void plan_op(struct plan *plan, const gpublas_op *op);
void plan_solver_step(struct plan *plan, const gpublas_step *solver);
task_sink plan_task;

/* Waits for the operations so far in the current lane. */
void plan_download(struct plan *plan, struct transfer transfer);

/* Later operations wait for all those so far. */
void plan_await_ops(struct plan *plan);

/* Later operations go to the other compute queue, and may overlap the earlier ones. */
void plan_switch_lane(struct plan *plan);

/* A whole view, with `batch` matrices. */
struct transfer transfer_of(gpublas_type type, const struct view *host, const struct view *on_device,
                            int64_t batch);

/* `region` counts after transposition. */
struct transfer transfer_of_part(gpublas_type type, const struct view *host, const struct view *on_device,
                                 struct region region);

/* A whole view; a triangle goes in panels, so that little of the other one travels. */
void plan_upload_stored(struct plan *plan, struct transfer transfer);
void plan_download_stored(struct plan *plan, struct transfer transfer);

/* The leading dimension that a matrix of so many rows has on a device. */
int64_t device_ld(gpublas_type type, int64_t rows);

/* A dense device view for a host view, `offset` bytes into the arena, and the bytes that it takes. */
struct view device_view(gpublas_type type, const struct view *host, int64_t offset);
int64_t device_view_bytes(gpublas_type type, const struct view *host, int64_t batch);

/* A device view at `*used`, which moves past it. */
struct view place_device_view(gpublas_type type, const struct view *host, int64_t batch, int64_t *used);

#endif
