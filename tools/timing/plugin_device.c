#include "timing/plugin_device.h"

#include "backends/choice.h"
#include "backends/device.h"
#include "backends/plugins.h"
#include "shared/verb.h"

#include <stdio.h>
#include <stdlib.h>

void plugin_device_open(struct plugin_device *opened, const char *name) {
    struct backend *backend = backend_named(name);
    if (!backend || (backend_load(backend) && !backend->plugin->list))
        die(EXIT_USAGE, "'%s' is not a device plugin; gpublas info lists them", name);
    struct listing listing;
    if (!backend->plugin || !backend_list(backend, false, &listing))
        die(EXIT_FAILURE, "%s cannot run: %s", name, backend->cause);
    backend_adopt_listing(backend, &backend->local, &listing);
    struct device *device = &backend->local.devices[0];
    if (device_open(device, NULL) != GPUBLAS_OK)
        die(EXIT_FAILURE, "%s cannot run: %s", name, backend->plugin->error());
    *opened = (struct plugin_device){
        device,
        {backend->plugin, device->handle, device->ring, device->ring_bytes, !device->listed.info.is_gpu},
        {0}};
}

static void measure_link(struct plugin_device *opened) {
    const kernel_bench *bench = &opened->bench;
    gpublas_copy copy = {
        .pinned = bench->pinned, .pitch = bench->pinned_size, .width = bench->pinned_size, .columns = 1};
    gpublas_status status = bench->plugin->allocate(bench->device, copy.width, &copy.memory);
    for (int run = 0; run < 12 && !status; run++) {
        double start = now(), *rate = &opened->link_rates[run % 2];
        status = (run % 2 ? bench->plugin->download : bench->plugin->upload)(bench->device, &copy, 0);
        status = status ? status : bench->plugin->finish(bench->device);
        *rate = max_real(*rate, (double)copy.width / (now() - start));
    }
    if (status)
        die(EXIT_FAILURE, "%s", bench->plugin->error());
    bench->plugin->release(bench->device, copy.memory);
}

void plugin_device_measure(struct plugin_device *opened, const struct workload *workload, double seconds,
                           bool as_floor, struct measurement *result) {
    const gpublas_op *op = &workload->op;
    bool is_gemm = op->routine == GPUBLAS_GEMM;
    if (!as_floor && (!is_gemm || workload->groups > 1)) {
        result->verdict = VERDICT_MISSING;
        return;
    }
    int64_t depth = routine_takes(workload->routine, ARG_k) ? op->k : op->side == 'L' ? op->m : op->n;
    kernel_shape shape = {
        op->type, is_gemm ? op->transa : 'N', is_gemm ? op->transb : 'N', op->m, op->n, depth, op->batch};
    kernel_timing timing = {.is_right = true};
    if (op->routine != GPUBLAS_DOT && kernel_time(&opened->bench, &shape, seconds, &timing) != GPUBLAS_OK) {
        fprintf(stderr, "gpublas: %s: %s\n", workload->text, opened->bench.plugin->error());
        return;
    }
    struct work work = workload_work(workload);
    result->seconds = timing.seconds * work.flops / kernel_flops(&shape);
    if (as_floor && opened->link_rates[0] == 0)
        measure_link(opened);
    if (as_floor)
        result->seconds = max_real(result->seconds, max_real(work.bytes_in / opened->link_rates[0],
                                                             work.bytes_out / opened->link_rates[1]));
    result->verdict = timing.is_right ? VERDICT_RIGHT : VERDICT_WRONG;
    snprintf(result->backend, sizeof result->backend, "%s", opened->device->backend->name);
    snprintf(result->device, sizeof result->device, "%s", opened->device->listed.info.name);
}
