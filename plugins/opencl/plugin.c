/* The opencl plugin: the shared OpenCL runtime with our own gemm kernel. */
#include "tiling.h"

typedef struct {
    gpublas_device runtime;
    tiling_set tilings[GPUBLAS_TYPES];
    char candidate[TILING_TEXT_SIZE];
} opencl_device;

static opencl_device *own(gpublas_device *device) {
    return (opencl_device *)device;
}

static gpublas_status open_device(int index, gpublas_device **device) {
    gpublas_status status = clruntime_open(index, sizeof(opencl_device), device);
    for (gpublas_type type = 0; status == GPUBLAS_OK && type < GPUBLAS_TYPES; type++)
        own(*device)->tilings[type] = tiling_defaults((*device)->traits, type, NULL);
    return status;
}

static gpublas_status gemm(const clruntime_job *job) {
    return launch_gemm(job, &own(job->device)->tilings[job->op->type]);
}

static gpublas_status run(gpublas_device *device, const gpublas_op *op, int queue, int event) {
    return clruntime_run(device, op, queue, event, gemm);
}

static const char *candidate(gpublas_device *device, gpublas_type type, int index) {
    tiling t;
    if (!tiling_candidate(device->traits, type, index, &t))
        return NULL;
    tiling_format(&t, own(device)->candidate);
    return own(device)->candidate;
}

static gpublas_status configure(gpublas_device *device, gpublas_type type, const char *parameters) {
    tiling t;
    if (!tiling_parse(parameters, &t) || !tiling_fits(&t, device->traits, type))
        return clruntime_fail(GPUBLAS_UNSUPPORTED, "\"%s\" is no tiling for this device", parameters);
    own(device)->tilings[type] = tiling_defaults(device->traits, type, &t);
    return GPUBLAS_OK;
}

const gpublas_plugin_table gpublas_plugin = {
    CLRUNTIME_ENTRIES, .list = clruntime_list, .open = open_device,
    .run = run,        .candidate = candidate, .configure = configure,
};
