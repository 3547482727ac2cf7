/* One device: opening it, its memory and its health. All but `device_budget` need the device's lock. */
#ifndef GPUBLAS_BACKENDS_DEVICE_H
#define GPUBLAS_BACKENDS_DEVICE_H

#include "backends/backend.h"

/* Opens the device in this process, with the profile's kernel parameters. Its transfers will pass through
 * `ring`, of LARGEST_RING bytes, or through memory of its own if that is NULL. */
gpublas_status device_open(struct device *device, char *ring);

/* Takes over a helper that has become ready. */
void device_connect(struct device *device);

/* Ends the device's helper, and with it all work and memory. */
void device_disconnect(struct device *device);

/* The most bytes that the buffers may take together. */
int64_t device_budget(const struct device *device);

/* Makes a buffer at least this large. Growing it loses its contents. */
gpublas_status device_reserve(struct device *device, int buffer, int64_t bytes);
void device_release_buffers(struct device *device);

/* Warns once for each kind of failure. A lost device gets a fresh helper later, or is retired. */
void device_report_failure(struct device *device, gpublas_status status, const char *cause);

/* Records an unsuccessful attempt. Returns whether there may be another. */
bool attempts_note(struct attempts *attempts, enum availability result);

/* The profile's section for a device, and its keys such as "dgemm_mflops". */
struct profile_name {
    char text[192];
};
struct profile_name device_profile_section(const struct backend *backend, const gpublas_device_info *info);
struct profile_name profile_key(gpublas_type type, const char *what);

#endif
