#include "route/cost.h"

#include "base/profile.h"
#include "base/share.h"
#include "call/op.h"
#include "call/signature.h"
#include "host/threads.h"

/* Rates are flops or bytes a second, for double precision. */
static const double CORE_FLOPS = 45e9, OWN_KERNEL_FLOPS = 15e9, TYPICAL_GPU_FLOPS = 10e12;
static const double CORE_BYTES = 7e9, MEMORY_BYTES = 90e9;
static const double FLOPS_TO_OCCUPY_A_CORE = 2e6;
static const double LIBRARY_CALL_SECONDS = 150e-9, TEAM_SECONDS = 15e-6, DEVICE_CALL_SECONDS = 100e-6;
static const double START_SECONDS = 0.6;

/* The share of gemm's rate that each factorization reaches, and a device's seconds for each of its columns.
 */
static const struct {
    double on_host, on_device, column_seconds;
} factorizations[GPUBLAS_ROUTINES] = {
    [GPUBLAS_GETRF] = {0.7, 0.5, 3e-6},   [GPUBLAS_GESV] = {0.7, 0.5, 3e-6},
    [GPUBLAS_POTRF] = {0.7, 0.5, 0.8e-6}, [GPUBLAS_POSV] = {0.7, 0.5, 1e-6},
    [GPUBLAS_GETRS] = {0.7, 0.5, 5e-7},   [GPUBLAS_POTRS] = {0.7, 0.5, 5e-7},
    [GPUBLAS_GETRI] = {0.25, 0.3, 1e-6},  [GPUBLAS_GEQRF] = {0.2, 0.3, 5e-6},
    [GPUBLAS_ORGQR] = {0.25, 0.4, 1e-6},  [GPUBLAS_SYEVD] = {0.2, 0.15, 15e-6}};

static struct { double core_flops, start_seconds; } machine;

static void read_profile(void) {
    machine.core_flops = 1e6 * profile_number("host", "dgemm_mflops_per_core", CORE_FLOPS / 1e6);
    machine.start_seconds = 1e-3 * profile_number("host", "device_start_ms", 1e3 * START_SECONDS);
}

static void know_machine(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_profile);
}

static double for_type(double double_rate, gpublas_type type) {
    return gpublas_type_is_double(type) ? double_rate : 2 * double_rate;
}

static double copy_rate(double threads) {
    return shorter(threads * CORE_BYTES, MEMORY_BYTES);
}

double cost_on_host(const gpublas_op *op) {
    know_machine();
    struct work work = op_work(op);
    double matrices = longer((double)op->batch, 1);
    double cores = shorter(1 + work.flops / matrices / FLOPS_TO_OCCUPY_A_CORE, share()->cores);
    double efficiency = routine_is_lapack(op->routine) ? factorizations[op->routine].on_host : 1;
    return work.flops / (for_type(machine.core_flops, op->type) * cores * efficiency) +
           (work.bytes_in + work.bytes_out) / copy_rate(op->routine == GPUBLAS_DOT ? 1 : cores) +
           matrices * LIBRARY_CALL_SECONDS;
}

double cost_on_one_thread(const gpublas_op *op) {
    struct work work = op_work(op);
    return work.flops / for_type(OWN_KERNEL_FLOPS, op->type) + (work.bytes_in + work.bytes_out) / CORE_BYTES;
}

double cost_on_threads(const gpublas_op *op) {
    if (!threads_can_multiply(op))
        return cost_on_host(op);
    double alone = cost_on_one_thread(op);
    return shorter(alone, TEAM_SECONDS + alone / (double)least(share()->threads, op->batch));
}

/* Each further device needs its own copy of what the parts have in common. */
static double repeated_bytes(const gpublas_op *op, struct work work) {
    if (op->batch > 1)
        return 0;
    double m = (double)op->m, n = (double)op->n, order = op->side == 'L' ? m : n;
    if (routine_is_triangular(op->routine))
        return work.bytes_in * order * order / (order * order + 2 * m * n);
    return op->routine == GPUBLAS_GEMM ? work.bytes_in * shorter(m, n) / (m + n) : work.bytes_in / 2;
}

double cost_on_devices(const gpublas_op *op, const struct backend *backend, int count) {
    struct work work = op_work(op);
    double rate = backend ? 0 : for_type(TYPICAL_GPU_FLOPS, op->type);
    for (int i = 0; backend && i < count; i++)
        rate += backend->devices[i].info.flops[op->type];
    double up = work.bytes_in + (count - 1) * repeated_bytes(op, work), down = work.bytes_out;
    double copying = (up + down) / copy_rate(share()->threads), computing = work.flops / longer(rate, 1);
    if (routine_is_lapack(op->routine))
        return 2 * DEVICE_CALL_SECONDS + 2 * longer(copying, (up + down) / LINK_BYTES) +
               computing / factorizations[op->routine].on_device +
               (double)least(op->m,
                             op->routine == GPUBLAS_GETRF || op->routine == GPUBLAS_GEQRF ? op->n : op->m) *
                   factorizations[op->routine].column_seconds;
    double moving = longer(copying, longer(up, down) / LINK_BYTES / count);
    /* The stages overlap, but for the start of the first and the end of the last. */
    return count * DEVICE_CALL_SECONDS + longer(moving, computing) + shorter(moving, computing) / 3;
}

int cost_best_device_count(const gpublas_op *op, const struct backend *backend) {
    int best = 1;
    if (!backend || routine_is_lapack(op->routine) || op->routine == GPUBLAS_DOT)
        return best;
    for (int count = 2; count <= backend->device_count; count++)
        if (cost_on_devices(op, backend, count) < 0.9 * cost_on_devices(op, backend, best))
            best = count;
    return best;
}

double cost_of_start(gpublas_routine routine) {
    know_machine();
    return machine.start_seconds * (routine_is_lapack(routine) ? 2 : 1);
}
