#include "backends/device.h"

#include "base/profile.h"
#include "base/share.h"
#include "base/text.h"
#include "base/util.h"
#include "call/element.h"

#include <string.h>

static const int64_t PINNED_PER_DEVICE = 64 * MIB, PINNED_IN_ALL = 192 * MIB;

struct profile_name device_profile_section(const struct backend *backend, const gpublas_device_info *info) {
    struct profile_name section;
    snprintf(section.text, sizeof section.text, "%s %s", backend->name, info->name);
    text_trim(section.text);
    return section;
}

struct profile_name profile_key(gpublas_type type, const char *what) {
    struct profile_name key;
    snprintf(key.text, sizeof key.text, "%cgemm_%s", type_letter(type), what);
    return key;
}

static void apply_profile(struct device *device) {
    const gpublas_plugin_table *plugin = device_plugin(device);
    struct profile_name section = device_profile_section(device->backend, &device->info);
    for (gpublas_type type = 0; type < GPUBLAS_TYPES && plugin->configure; type++) {
        struct profile_name key = profile_key(type, "parameters");
        const char *parameters = profile_get(profile(), section.text, key.text);
        if (parameters && plugin->configure(device->handle, type, parameters) != GPUBLAS_OK)
            log_warning("ignoring %s in the profile's [%s]: %s", key.text, section.text, plugin->error());
    }
}

gpublas_status device_open(struct device *device) {
    const gpublas_plugin_table *plugin = device_plugin(device);
    gpublas_device *handle = device->handle;
    gpublas_status status = handle ? GPUBLAS_OK : plugin->open(device->index, &handle);
    if (status != GPUBLAS_OK)
        return status;
    device->handle = handle;
    int64_t bytes =
        least(PINNED_PER_DEVICE, PINNED_IN_ALL / most(device->backend->device_count, 1) / MIB * MIB);
    void *pinned;
    status = plugin->allocate_pinned(handle, bytes, &pinned);
    if (status != GPUBLAS_OK)
        return status;
    device->pinned = pinned;
    device->pinned_bytes = bytes;
    apply_profile(device);
    return GPUBLAS_OK;
}

int64_t device_budget(const struct device *device) {
    /* However many ranks share the device, together they leave half of it to the program. */
    int64_t by_default = (int64_t)device->info.memory / most(4, 2 * share()->local_ranks);
    int64_t cap = options()->device_memory ? options()->device_memory : by_default;
    return least(cap, (int64_t)device->info.largest_buffer);
}

void device_release_arena(struct device *device) {
    if (device->arena_bytes)
        device_plugin(device)->release(device->handle, device->arena);
    device->arena_bytes = 0;
}

gpublas_status device_reserve(struct device *device, int64_t bytes) {
    if (bytes <= device->arena_bytes)
        return GPUBLAS_OK;
    /* Slack, so that slowly growing sizes do not each allocate. */
    bytes = most(
        bytes, least(round_up(bytes, most(MIB, (int64_t)1 << floor_log2(bytes / 4))), device_budget(device)));
    device_release_arena(device);
    gpublas_status status = device_plugin(device)->allocate(device->handle, bytes, &device->arena);
    if (status == GPUBLAS_OK)
        device->arena_bytes = bytes;
    return status;
}

void device_report_failure(struct device *device, gpublas_status status, const char *cause) {
    if (status == GPUBLAS_LOST)
        device->state = DEVICE_RETIRED;
    if (!(device->warned & 1U << status))
        log_warning("%s on %s: %s; the host takes over %s", device->backend->name, device->info.name, cause,
                    status == GPUBLAS_LOST ? "from this device for good" : "when this happens");
    device->warned |= 1U << status;
}
