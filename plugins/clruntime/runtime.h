/* What the opencl and clblast plugins share: everything but gemm. */
#ifndef CLRUNTIME_RUNTIME_H
#define CLRUNTIME_RUNTIME_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <gpublas/plugin.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { CLRUNTIME_COMPUTE_QUEUES = GPUBLAS_QUEUES - GPUBLAS_COMPUTE_0 };

typedef struct {
    cl_device_id id;
    gpublas_device_info info;
    char versions[512];        /* of the platform and the driver */
    cl_uint nvidia_capability; /* 90 for compute capability 9.0; 0 for other vendors */
    bool is_cpu;               /* a simulator is neither this nor a GPU, and runs the code for GPUs */
    bool can_round_division;   /* correctly, in single precision */
    cl_uint compute_units;
    cl_uint float_lanes; /* the native vector width */
    size_t largest_group;
    cl_ulong local_memory;
} clruntime_traits;

/* A plugin keeps its own state in a struct that begins with this one. */
struct gpublas_device {
    const clruntime_traits *traits;
    cl_context context;
    cl_command_queue queues[GPUBLAS_QUEUES];
    cl_event events[GPUBLAS_QUEUES][GPUBLAS_EVENTS];
    struct clruntime_built *kernels;
    cl_mem partial_sums[CLRUNTIME_COMPUTE_QUEUES];
};

/* An operation on its way to a queue. Its last command sets `event`. */
typedef struct {
    gpublas_device *device;
    const gpublas_op *op;
    int queue;
    cl_event *event;
} clruntime_job;

typedef gpublas_status clruntime_routine(const clruntime_job *job);

static inline int64_t divide_up(int64_t total, int64_t piece) {
    return (total + piece - 1) / piece;
}

/* errors.c */
const char *clruntime_error(void);
__attribute__((format(printf, 2, 3))) gpublas_status clruntime_fail(gpublas_status status, const char *format,
                                                                    ...);
gpublas_status clruntime_check(cl_int code, const char *action);

/* traits.c */
bool clruntime_describe(cl_platform_id platform, cl_device_id id, clruntime_traits *traits);

/* devices.c */
gpublas_status clruntime_list(bool gpus_only, gpublas_device_info *devices, int capacity, int *count);
/* `size` is that of the plugin's own struct, whose remainder starts as zeros. */
gpublas_status clruntime_open(int index, size_t size, gpublas_device **device);

/* memory.c */
gpublas_status clruntime_allocate(gpublas_device *device, size_t bytes, void **memory);
void clruntime_release(gpublas_device *device, void *memory);
gpublas_status clruntime_pin(gpublas_device *device, void *address, size_t bytes);

/* queues.c */
gpublas_status clruntime_upload(gpublas_device *device, const gpublas_copy *copy, int event);
gpublas_status clruntime_download(gpublas_device *device, const gpublas_copy *copy, int event);
gpublas_status clruntime_run(gpublas_device *device, const gpublas_op *op, int queue, int event,
                             clruntime_routine *gemm);
gpublas_status clruntime_poll(gpublas_device *device, int queue, int event);
gpublas_status clruntime_finish(gpublas_device *device);

/* triangle.c, dot.c */
clruntime_routine clruntime_trsm, clruntime_dot;

/* The entries of the plugin table that need nothing from the plugin. */
#define CLRUNTIME_ENTRIES                                                                                    \
    .abi = GPUBLAS_PLUGIN_ABI, .size = sizeof gpublas_plugin, .error = clruntime_error,                      \
    .allocate = clruntime_allocate, .release = clruntime_release, .pin = clruntime_pin,                      \
    .upload = clruntime_upload, .download = clruntime_download, .poll = clruntime_poll,                      \
    .finish = clruntime_finish

#endif
