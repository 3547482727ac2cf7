#include "open.h"

#include "backends/choice.h"
#include "backends/device.h"
#include "backends/plugins.h"
#include "call/op.h"

#include <stdio.h>

static bool try_backend(struct channel *channel, struct backend *backend, bool gpus_only) {
    const gpublas_plugin_table *plugin = backend_load(backend);
    if (!plugin)
        return false;
    if (plugin->run_step)
        channel->has_solver = ANSWER_YES;
    if (plugin->prepare_process)
        plugin->prepare_process();
    channel->progress++;
    return backend_list(backend, gpus_only, &channel->listing);
}

static struct backend *find_backend(struct channel *channel) {
    if (*channel->order.backend) {
        struct backend *named = backend_named(channel->order.backend);
        if (named && try_backend(channel, named, false))
            return named;
        snprintf(channel->cause, sizeof channel->cause, "%s",
                 named ? named->cause : "its plugin is no longer there");
        return NULL;
    }
    for (int i = 0; backend_at(i); i++)
        if (!backend_at(i)->is_cpu_library && try_backend(channel, backend_at(i), true))
            return backend_at(i);
    return NULL;
}

/* Drivers load their kernels at first use. What this computes is garbage, and a failure shows again later. */
static void warm_up(struct device *device, const struct order *order) {
    enum { ORDER = 128 };
    const gpublas_plugin_table *plugin = device->plugin;
    size_t bytes = 0;
    if (device_reserve(device, ARENA, MIB) != GPUBLAS_OK)
        return;
    gpublas_op op = op_scratch_gemm(order->type, ORDER, device->buffers[ARENA].memory);
    if (!plugin->gemm_scratch ||
        (plugin->gemm_scratch(device->handle, &op, &bytes) == GPUBLAS_OK && bytes == 0))
        plugin->run(device->handle, &op, GPUBLAS_COMPUTE_0, 0);
    plugin->finish(device->handle);
    if (order->operations & OPERATION(ADD))
        plugin->step_scratch(
            device->handle, &(gpublas_step){GPUBLAS_POTRF, order->type, .potrf = {'L', ORDER, op.a}}, &bytes);
    device_release_buffers(device);
}

static struct device *ordered_device(const struct channel *channel, struct backend *backend) {
    const struct order *order = &channel->order;
    int index = order->device == BEST_DEVICE
                    ? listing_best_device(&channel->listing, order->type, order->operations)
                    : order->device;
    backend_adopt_listing(backend, &backend->local, &channel->listing);
    for (struct device *device = backend->local.devices;
         device < backend->local.devices + backend->local.count; device++)
        if (device->index == index && !(order->avoids_exclusive && device->listed.info.is_exclusive))
            return device;
    return NULL;
}

struct device *open_as_ordered(struct channel *channel) {
    struct backend *backend = find_backend(channel);
    struct device *device = backend ? ordered_device(channel, backend) : NULL;
    if (channel->has_solver == ANSWER_UNKNOWN)
        channel->has_solver = ANSWER_NO;
    if (!backend)
        *channel->listing.backend = '\0';
    else if (!device)
        snprintf(channel->cause, sizeof channel->cause, "the device is no longer there");
    channel->device = device ? device->index : BEST_DEVICE;
    channel->stage = device ? HELPER_OPENING : HELPER_REFUSED;
    if (!device)
        return NULL;
    channel->refusal = device_open(device, (char *)channel + RING_OFFSET);
    if (channel->refusal != GPUBLAS_OK) {
        snprintf(channel->cause, sizeof channel->cause, "%s", backend->plugin->error());
        channel->stage = HELPER_REFUSED;
        return NULL;
    }
    channel->progress++;
    if (channel->order.warms_up)
        warm_up(device, &channel->order);
    channel->ring_bytes = device->ring_bytes;
    channel->gemm_needs_scratch = device->plugin->gemm_scratch;
    channel->stage = HELPER_READY;
    return device;
}
