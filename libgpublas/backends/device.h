/* One device: opening it, its memory and its health. All but `device_budget` need the device's lock. */
#ifndef GPUBLAS_BACKENDS_DEVICE_H
#define GPUBLAS_BACKENDS_DEVICE_H

#include "backends/backend.h"

static inline const gpublas_plugin_table *device_plugin(const struct device *device) {
    return device->backend->plugin;
}

/* Opens the device, with its pinned memory and the profile's kernel parameters. */
gpublas_status device_open(struct device *device);

/* The most bytes that the arena may take. */
int64_t device_budget(const struct device *device);

/* Makes the arena at least this large. Growing it loses its contents. */
gpublas_status device_reserve(struct device *device, int64_t bytes);
void device_release_arena(struct device *device);

/* Warns once for each kind of failure, and retires a lost device. */
void device_report_failure(struct device *device, gpublas_status status, const char *cause);

/* The profile's section for a device, and its keys such as "dgemm_gflops". */
struct profile_name {
    char text[192];
};
struct profile_name device_profile_section(const struct backend *backend, const gpublas_device_info *info);
struct profile_name profile_key(gpublas_type type, const char *what);

#endif
