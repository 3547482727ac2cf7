#include "backends/device.h"

#include "base/profile.h"
#include "base/rank.h"
#include "base/text.h"
#include "base/util.h"
#include "call/element.h"
#include "remote/proxy.h"

#include <string.h>
#include <sys/mman.h>

static const int64_t RINGS_IN_ALL = 192 * MIB;

/* Helpers that may fail before a device is retired. */
enum { MOST_FAILURES = 4 };

/* A device that was full is tried again at the next call, and then after ever longer pauses. */
static const double FIRST_PAUSE_SECONDS = 0.5;
enum { MOST_DOUBLINGS = 7 };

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
    const gpublas_plugin_table *plugin = device->plugin;
    struct profile_name section = device_profile_section(device->backend, &device->listed.info);
    for (gpublas_type type = 0; type < GPUBLAS_TYPES && plugin->configure; type++) {
        struct profile_name key = profile_key(type, "parameters");
        const char *parameters = profile_get(profile(), section.text, key.text);
        if (parameters && plugin->configure(device->handle, type, parameters) != GPUBLAS_OK)
            log_warning("ignoring %s in the profile's [%s]: %s", key.text, section.text, plugin->error());
    }
}

gpublas_status device_open(struct device *device, char *ring) {
    const gpublas_plugin_table *plugin = device->plugin = device->backend->plugin;
    gpublas_device *handle = device->handle;
    gpublas_status status = handle ? GPUBLAS_OK : plugin->open(device->index, &handle);
    if (status != GPUBLAS_OK)
        return status;
    device->handle = handle;
    device->ring_bytes =
        min_int(LARGEST_RING, RINGS_IN_ALL / max_int(device->backend->local.count, 1) / MIB * MIB);
    if (!ring && !device->ring)
        ring = mmap(NULL, device->ring_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (ring == MAP_FAILED)
        return GPUBLAS_NO_MEMORY;
    device->ring = ring ? ring : device->ring;
    status = plugin->pin ? plugin->pin(handle, device->ring, device->ring_bytes) : GPUBLAS_OK;
    if (status != GPUBLAS_OK)
        return status;
    apply_profile(device);
    device->state = DEVICE_OPEN;
    return GPUBLAS_OK;
}

void device_connect(struct device *device) {
    device->plugin = &helper_proxy;
    device->handle = (gpublas_device *)&device->helper;
    device->ring = helper_ring(&device->helper);
    device->ring_bytes = device->helper.channel->ring_bytes;
    device->attempts.refusals = 0;
    device->state = DEVICE_OPEN;
}

void device_disconnect(struct device *device) {
    if (device->state != DEVICE_RETIRED)
        device->state = DEVICE_CLOSED;
    helper_stop(&device->helper);
    memset(device->buffers, 0, sizeof device->buffers);
}

int64_t device_budget(const struct device *device) {
    /* However many ranks share the device, together they leave half of it to the program. */
    int64_t by_default = (int64_t)device->listed.info.memory / max_int(4, 2 * local_rank().count);
    int64_t cap = options()->device_memory ? options()->device_memory : by_default;
    return min_int(cap, (int64_t)device->listed.info.largest_buffer);
}

static void release(struct device *device, struct buffer *buffer) {
    if (buffer->bytes)
        device->plugin->release(device->handle, buffer->memory);
    buffer->bytes = 0;
}

void device_release_buffers(struct device *device) {
    for (int i = 0; i < BUFFERS; i++)
        release(device, &device->buffers[i]);
}

gpublas_status device_reserve(struct device *device, int index, int64_t bytes) {
    struct buffer *buffer = &device->buffers[index];
    if (bytes <= buffer->bytes)
        return GPUBLAS_OK;
    release(device, buffer);
    gpublas_status status = device->plugin->allocate(device->handle, bytes, &buffer->memory);
    buffer->bytes = status == GPUBLAS_OK ? bytes : 0;
    return status;
}

bool attempts_note(struct attempts *attempts, enum availability result) {
    int refusals = result == HAS_FAILED ? 0 : attempts->refusals++;
    attempts->failures += result == HAS_FAILED;
    attempts->last = result;
    attempts->ended_at = now();
    attempts->next_at =
        refusals ? attempts->ended_at + FIRST_PAUSE_SECONDS * (1 << min_int(refusals - 1, MOST_DOUBLINGS))
                 : 0;
    return attempts->failures < MOST_FAILURES;
}

void device_report_failure(struct device *device, gpublas_status status, const char *cause) {
    bool is_local = device->plugin && device->plugin != &helper_proxy;
    bool retires = status == GPUBLAS_LOST && (is_local || !attempts_note(&device->attempts, HAS_FAILED));
    if (retires || !(device->warned & 1U << status))
        log_warning("%s on %s: %s; the host takes over %s", device->backend->name, device->listed.info.name,
                    cause, retires ? "from this device for good" : "when this happens");
    device->warned |= 1U << status;
    if (retires)
        device->state = DEVICE_RETIRED;
    if (status == GPUBLAS_LOST)
        device_disconnect(device);
}
