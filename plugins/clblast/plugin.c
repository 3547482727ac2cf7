/* The clblast plugin: the shared OpenCL runtime with CLBlast's gemm. */
#include "blast.h"

#include <pthread.h>

typedef struct {
    gpublas_device runtime;

    bool is_configured[GPUBLAS_TYPES];
    char candidate[PARAMETERS_TEXT_SIZE];
} blast_device;

static blast_device *own(gpublas_device *device) {
    return (blast_device *)device;
}

/* CLBlast fills its process-wide caches unsafely, and any call may be the first to need an entry. Calls only
 * enqueue, so devices still compute at the same time. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static gpublas_status list(bool gpus_only, gpublas_device_info *devices, int capacity, int *count) {
    /* CLBlast indexes elements with an int. */
    const size_t reach = INT32_MAX * sizeof(float);
    gpublas_status status = clruntime_list(gpus_only, devices, capacity, count);
    for (int i = 0; i < *count; i++) {
        if (devices[i].largest_buffer > reach)
            devices[i].largest_buffer = reach;
        /* It reaches about half the rate of our own kernel. */
        for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
            devices[i].flops[type] /= 2;
    }
    return status;
}

static const char *candidate(gpublas_device *device, gpublas_type type, int index) {
    char *text = own(device)->candidate;
    return blast_candidate(device->traits, type, index, text) ? text : NULL;
}

static gpublas_status configure(gpublas_device *device, gpublas_type type, const char *parameters) {
    pthread_mutex_lock(&library_lock);
    gpublas_status status = blast_configure(device->traits, type, parameters);
    pthread_mutex_unlock(&library_lock);
    own(device)->is_configured[type] |= status == GPUBLAS_OK;
    return status;
}

static gpublas_status open_device(int index, gpublas_device **device) {
    return clruntime_open(index, sizeof(blast_device), device);
}

static gpublas_status configure_once(gpublas_device *device, gpublas_type type) {
    if (own(device)->is_configured[type])
        return GPUBLAS_OK;
    char defaults[PARAMETERS_TEXT_SIZE];
    blast_candidate(device->traits, type, 0, defaults);
    return configure(device, type, defaults);
}

static gpublas_status gemm_scratch(gpublas_device *device, const gpublas_op *op, size_t *bytes) {
    gpublas_status status = configure_once(device, op->type);
    pthread_mutex_lock(&library_lock);
    status = status != GPUBLAS_OK ? status : blast_scratch(device, op, bytes);
    pthread_mutex_unlock(&library_lock);
    return status;
}

static gpublas_status gemm(const clruntime_job *job) {
    gpublas_status status = configure_once(job->device, job->op->type);
    pthread_mutex_lock(&library_lock);
    status = status != GPUBLAS_OK ? status : blast_gemm(job);
    pthread_mutex_unlock(&library_lock);
    return status;
}

static gpublas_status run(gpublas_device *device, const gpublas_op *op, int queue, int event) {
    return clruntime_run(device, op, queue, event, gemm);
}

const gpublas_plugin_table gpublas_plugin = {
    CLRUNTIME_ENTRIES,
    .list = list,
    .open = open_device,
    .run = run,
    .gemm_scratch = gemm_scratch,
    .candidate = candidate,
    .configure = configure,
};
