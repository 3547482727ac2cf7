#include "route/cost.h"

#include "base/cpu_budget.h"
#include "base/profile.h"
#include "base/util.h"

#include <pthread.h>

/* Rates are flops or bytes a second, for double precision. */
static const double CORE_FLOPS = 45e9, OWN_KERNEL_FLOPS = 15e9, TYPICAL_GPU_FLOPS = 10e12;
static const double CORE_BYTES = 7e9, MEMORY_BYTES = 90e9;
static const double FLOPS_TO_OCCUPY_A_CORE = 2e6;
static const double LIBRARY_CALL_SECONDS = 150e-9, POOL_SECONDS = 15e-6, DEVICE_CALL_SECONDS = 100e-6;
static const double START_SECONDS = 0.3;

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
    return min_real(threads * CORE_BYTES, MEMORY_BYTES);
}

double cost_on_host(const struct work *work) {
    know_machine();
    double matrices = max_real(work->matrices, 1);
    double cores = work->host_is_serial
                       ? 1
                       : min_real(1 + work->flops / matrices / FLOPS_TO_OCCUPY_A_CORE, cpu_budget().cores);
    return work->flops / (for_type(machine.core_flops, work->type) * cores * work->host_efficiency) +
           (work->bytes_in + work->bytes_out) / copy_rate(cores) + matrices * LIBRARY_CALL_SECONDS;
}

double cost_on_one_thread(const struct work *work) {
    return work->flops / for_type(OWN_KERNEL_FLOPS, work->type) +
           (work->bytes_in + work->bytes_out) / CORE_BYTES;
}

double cost_on_threads(const struct work *work) {
    double alone = cost_on_one_thread(work);
    return min_real(alone, POOL_SECONDS + alone / min_real(cpu_budget().threads, work->matrices));
}

double cost_on_devices(const struct work *work, double flops, int count) {
    double up = work->bytes_in + (count - 1) * work->repeated_bytes, down = work->bytes_out;
    double copying = (up + down) / copy_rate(cpu_budget().threads);
    double computing =
        work->flops / work->device_efficiency / (flops > 0 ? flops : for_type(TYPICAL_GPU_FLOPS, work->type));
    double fixed = count * DEVICE_CALL_SECONDS + work->serial_seconds;
    if (!work->overlaps)
        return fixed + 2 * max_real(copying, (up + down) / LINK_BYTES) + computing;
    double moving = max_real(copying, max_real(up, down) / LINK_BYTES / count);
    /* Only the start of the first stage and the end of the last do not overlap. */
    return fixed + max_real(moving, computing) + min_real(moving, computing) / 3;
}

double cost_of_start(void) {
    know_machine();
    return machine.start_seconds;
}
