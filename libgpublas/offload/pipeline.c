/* The calling thread alone drives the device, since a driver's state is slow to move between cores. The
 * workers copy chunks, and so does the caller while there are few of them. */
#include "offload/pipeline.h"

#include "backends/device.h"
#include "base/pool.h"
#include "base/wait.h"
#include "call/routine.h"
#include "offload/prefault.h"
#include "offload/ring.h"
#include "report/trace.h"

/* Small calls get small pieces, so that their stages overlap too. */
static const int64_t PIECES_WANTED = 16;
static const int64_t SMALLEST_PIECE_BYTES = 524288;
static const int64_t LARGEST_PIECE_BYTES = 4194304;
static const int64_t BYTES_A_THREAD = 65536;

/* A core packs fastest with streaming stores, and the device is slow to read what is still in a core's cache.
 * But many threads on a large call are bound by memory instead, which a ring that stays in the shared cache
 * spares. */
static const int64_t THREADS_THAT_FILL_MEMORY = 12;
static const int64_t FEWEST_CACHED_BYTES = 128 * MIB;

/* With this many workers, the device loses more by waiting for the driver than the driver's copying adds. */
static const int64_t ENOUGH_COPIERS = 6;

struct run {
    struct lease *lease;
    const gpublas_plugin_table *plugin;
    const struct plan *plan;
    struct ring up, down;
    struct prefault prefault;
    pthread_t driver;
    _Alignas(64) atomic_bool stopped, saw_not_finite;
    atomic_int copiers;
    /* The rest is the driver's. */
    _Alignas(64) int launched[GPUBLAS_QUEUES], completed[GPUBLAS_QUEUES];
    double busy_since[GPUBLAS_QUEUES];
};

static int64_t slot_bytes(const struct lease *lease) {
    return lease->device->ring_bytes / (2 * SLOTS);
}

int64_t lease_longest_line(const struct lease *lease, gpublas_type type) {
    return slot_bytes(lease) / type_size(type);
}

static bool is_ready(const struct run *run, int queue, int step) {
    for (int other = 0; other < GPUBLAS_QUEUES; other++)
        if (run->completed[other] < run->plan->queues[queue].steps[step].after[other])
            return false;
    return !run->lease->failure;
}

static bool was_submitted(struct run *run, int queue, bool was_idle, gpublas_status status) {
    if (was_idle)
        run->busy_since[queue] = trace_clock();
    return lease_check(run->lease, status);
}

static bool has_finished(struct run *run, int queue, int64_t submission, const char *name) {
    if (run->lease->failure)
        return false;
    struct device *device = run->lease->device;
    gpublas_status status = run->plugin->poll(device->handle, queue, (int)(submission % GPUBLAS_EVENTS));
    if (status == GPUBLAS_PENDING || !lease_check(run->lease, status))
        return false;
    run->busy_since[queue] =
        trace_span(name, trace_queue_track(device->index, queue), run->busy_since[queue]);
    return true;
}

static bool send(struct run *run, struct ring *ring, int queue) {
    struct device *device = run->lease->device;
    gpublas_copy copy = slot_copy(ring_slot(ring, ring->sent), device->buffers[ARENA].memory);
    gpublas_status status = (queue == GPUBLAS_UPLOADS ? run->plugin->upload : run->plugin->download)(
        device->handle, &copy, (int)(ring->sent % GPUBLAS_EVENTS));
    if (!was_submitted(run, queue, ring->sent == ring->arrived, status))
        return false;
    ring->sent++;
    return true;
}

static void drive_uploads(struct run *run) {
    struct ring *ring = &run->up;
    while (ring->sent < ring->opened && ring_slot(ring, ring->sent)->unfinished == 0) {
        if (run->saw_not_finite)
            lease_fail(run->lease, OUTCOME_NOT_FINITE, "an operand is not finite");
        if (!is_ready(run, GPUBLAS_UPLOADS, ring_slot(ring, ring->sent)->position.step) ||
            !send(run, ring, GPUBLAS_UPLOADS))
            break;
    }
    while (ring->arrived < ring->sent && has_finished(run, GPUBLAS_UPLOADS, ring->arrived, "upload")) {
        run->completed[GPUBLAS_UPLOADS] += ring_slot(ring, ring->arrived)->ends_step;
        ring->closed = ++ring->arrived;
    }
    while (ring_can_open(ring))
        slot_offer(ring_open(ring));
}

static gpublas_status launch(const struct run *run, const struct step *step, int queue, int event) {
    const struct device *device = run->lease->device;
    if (step->is_solver)
        return run->plugin->run_step(device->handle, &step->solver, queue, event);
    gpublas_op op = step->op;
    gpublas_matrix *matrices[] = {&op.a, &op.b, &op.c};
    for (int i = 0; i < COUNT_OF(matrices); i++)
        if (!matrices[i]->memory)
            matrices[i]->memory = device->buffers[ARENA].memory;
    const struct buffer *scratch = &device->buffers[FIRST_SCRATCH + queue - GPUBLAS_COMPUTE_0];
    op.scratch = (gpublas_scratch){scratch->bytes ? scratch->memory : NULL, 0, scratch->bytes};
    return run->plugin->run(device->handle, &op, queue, event);
}

static void drive_compute(struct run *run, int queue) {
    const struct queue_plan *plan = &run->plan->queues[queue];
    int *launched = &run->launched[queue], *completed = &run->completed[queue];
    for (; *completed < *launched; ++*completed) {
        const struct step *step = &plan->steps[*completed];
        if (!has_finished(run, queue, *completed,
                          step->is_solver ? "solver" : routine_for(step->op.routine, step->op.type)->name))
            break;
    }
    /* One at a time: an operation can be dozens of launches, and the transfers must not run dry meanwhile. */
    if (*launched < plan->count && *launched - *completed < GPUBLAS_EVENTS &&
        is_ready(run, queue, *launched) &&
        was_submitted(run, queue, *launched == *completed,
                      launch(run, &plan->steps[*launched], queue, *launched % GPUBLAS_EVENTS)))
        ++*launched;
}

/* A piece that has arrived is committed whatever happens next, so the written pieces are always the first
 * ones. */
static void drive_downloads(struct run *run) {
    struct ring *ring = &run->down;
    while (ring->arrived < ring->sent && has_finished(run, GPUBLAS_DOWNLOADS, ring->arrived, "download")) {
        struct slot *slot = ring_slot(ring, ring->arrived++);
        run->completed[GPUBLAS_DOWNLOADS] += slot->ends_step;
        slot_offer(slot);
    }
    while (ring->closed < ring->arrived && ring_slot(ring, ring->closed)->unfinished == 0)
        ring->closed++;
    while (ring_can_open(ring) && is_ready(run, GPUBLAS_DOWNLOADS, ring->next.step)) {
        ring_open(ring);
        send(run, ring, GPUBLAS_DOWNLOADS);
    }
}

/* Grows whenever anything moves. */
static int64_t progress(const struct run *run) {
    int64_t sum = run->up.sent + run->up.arrived + run->down.sent + run->down.arrived;
    for (int queue = GPUBLAS_COMPUTE_0; queue < GPUBLAS_QUEUES; queue++)
        sum += run->launched[queue] + run->completed[queue];
    return sum;
}

/* Returns whether anything moved. */
static bool drive(struct run *run) {
    int64_t before = progress(run);
    drive_uploads(run);
    drive_compute(run, GPUBLAS_COMPUTE_0);
    drive_compute(run, GPUBLAS_COMPUTE_1);
    drive_downloads(run);
    bool done = true;
    for (int queue = 0; queue < GPUBLAS_QUEUES; queue++)
        done &= run->completed[queue] == run->plan->queues[queue].count;
    if (done || run->lease->failure)
        run->stopped = true;
    return progress(run) != before;
}

static bool pack_chunk(struct run *run) {
    struct staging chunk;
    struct slot *slot = ring_claim(&run->up, &chunk);
    if (!slot)
        return false;
    double start = trace_clock();
    pack(&chunk);
    if (slot->transfer->finite_only && !source_is_finite(&chunk))
        run->saw_not_finite = true;
    if (slot->transfer->column_sums)
        source_add_column_sums(&chunk, slot->transfer->column_sums);
    slot->unfinished--;
    trace_span("pack", THIS_THREAD, start);
    return true;
}

static bool commit_chunk(struct run *run) {
    struct staging chunk;
    struct slot *slot = ring_claim(&run->down, &chunk);
    if (!slot)
        return false;
    double start = trace_clock();
    commit(&chunk, slot->transfer->beta);
    slot->unfinished--;
    trace_span("commit", THIS_THREAD, start);
    return true;
}

static void take_part(void *context) {
    struct run *run = context;
    bool drives = pthread_equal(pthread_self(), run->driver);
    run->copiers += !drives;
    for (double idle_since = now(); !run->stopped;) {
        bool moved = drives && drive(run), copies = !drives || run->copiers < ENOUGH_COPIERS;
        if ((copies && (pack_chunk(run) || prefault_next(&run->prefault) || commit_chunk(run))) || moved)
            idle_since = now();
        else if (!run->stopped)
            wait_a_moment(idle_since);
    }
    while (commit_chunk(run))
        ;
}

static int64_t queue_bytes(const struct queue_plan *plan) {
    int64_t bytes = 0;
    for (int i = 0; i < plan->count; i++) {
        const struct transfer *transfer = &plan->steps[i].transfer;
        bytes += transfer->region.rows * transfer->region.columns * type_size(transfer->type);
    }
    return bytes;
}

static bool execute(struct lease *lease, const struct plan *plan, const struct recovery *recovery) {
    struct run run = {
        .lease = lease, .plugin = lease->device->plugin, .plan = plan, .driver = pthread_self()};
    struct ring *rings[] = {[GPUBLAS_UPLOADS] = &run.up, [GPUBLAS_DOWNLOADS] = &run.down};
    int64_t bytes =
        queue_bytes(&plan->queues[GPUBLAS_UPLOADS]) + queue_bytes(&plan->queues[GPUBLAS_DOWNLOADS]);
    for (int queue = 0; queue < COUNT_OF(rings); queue++) {
        rings[queue]->plan = &plan->queues[queue];
        rings[queue]->slot_bytes = slot_bytes(lease);
        rings[queue]->pinned = lease->device->ring + queue * SLOTS * slot_bytes(lease);
        rings[queue]->piece_bytes = min_int(
            clamp(bytes / PIECES_WANTED, SMALLEST_PIECE_BYTES, LARGEST_PIECE_BYTES), slot_bytes(lease));
    }
    run.down.streams = true;
    run.up.streams = lease->threads < THREADS_THAT_FILL_MEMORY || bytes < FEWEST_CACHED_BYTES;
    prefault_plan(&run.prefault, run.down.plan);
    pool_run(min_int(lease->threads, bytes / BYTES_A_THREAD), take_part, &run, &run.stopped);
    if (!lease->failure)
        return true;
    lease_check(lease, run.plugin->finish(lease->device->handle));
    if (run.down.arrived && recovery)
        ring_each_unarrived(&run.down, recovery->finish, recovery->context);
    return run.down.arrived;
}

static int64_t scratch_for(struct lease *lease, const struct queue_plan *plan) {
    const struct device *device = lease->device;
    size_t largest = 0, bytes;
    for (const struct step *step = plan->steps;
         step < plan->steps + plan->count && device->plugin->gemm_scratch; step++)
        if (!lease->failure && !step->is_solver && step->op.routine == GPUBLAS_GEMM &&
            lease_check(lease, device->plugin->gemm_scratch(device->handle, &step->op, &bytes)))
            largest = bytes > largest ? bytes : largest;
    return (int64_t)largest;
}

/* Slack, so that slowly growing sizes do not each allocate. */
static int64_t with_slack(int64_t bytes, int64_t spare) {
    return min_int(round_up(bytes, max_int(MIB, (int64_t)1 << floor_log2(bytes / 4))), bytes + spare);
}

/* With an arena of 0 bytes the plan names its own memory, and only scratch is counted. */
static void reserve(struct lease *lease, const struct plan *plan, int64_t arena_bytes) {
    struct device *device = lease->device;
    int64_t wanted[BUFFERS] = {[ARENA] = arena_bytes}, spare = device_budget(device);
    for (int buffer = 0; buffer < BUFFERS; buffer++) {
        if (buffer != ARENA)
            wanted[buffer] = scratch_for(lease, &plan->queues[GPUBLAS_COMPUTE_0 + buffer - FIRST_SCRATCH]);
        spare -= wanted[buffer];
    }
    if (plan->incomplete || spare < 0)
        lease_fail(lease, OUTCOME_NO_MEMORY, "the operands do not fit GPUBLAS_DEVICE_MEMORY");
    if (lease->failure)
        return;
    int64_t surplus = 0;
    for (int buffer = 0; buffer < BUFFERS; buffer++)
        surplus += max_int(device->buffers[buffer].bytes - wanted[buffer], 0);
    /* Scratch takes its room from an arena that is larger than this plan needs, and the other way round. */
    if (surplus > spare && arena_bytes) {
        device_release_buffers(device);
        surplus = 0;
    }
    spare = max_int(spare - surplus, 0);
    for (int buffer = 0; buffer < BUFFERS && !lease->failure; buffer++)
        if (wanted[buffer] > device->buffers[buffer].bytes)
            lease_check(lease, device_reserve(device, buffer, with_slack(wanted[buffer], spare / BUFFERS)));
}

bool pipeline_run(struct lease *lease, struct plan *plan, int64_t arena_bytes,
                  const struct recovery *recovery) {
    if (!lease->failure)
        reserve(lease, plan, arena_bytes);
    bool wrote = !lease->failure && execute(lease, plan, recovery);
    plan_free(plan);
    return wrote;
}
