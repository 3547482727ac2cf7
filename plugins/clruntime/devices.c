/* Finds the devices of every OpenCL platform, and opens them. */
#include "runtime.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

static pthread_once_t search_once = PTHREAD_ONCE_INIT;
static clruntime_traits found[MOST_DEVICES];
static int found_count, gpu_count;

static void insert_gpus_first(const clruntime_traits *traits) {
    int place = traits->info.is_gpu ? gpu_count++ : found_count;
    memmove(&found[place + 1], &found[place], (found_count++ - place) * sizeof *found);
    found[place] = *traits;
}

static void search_platform(cl_platform_id platform) {
    cl_device_id ids[MOST_DEVICES];
    cl_uint count;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST_DEVICES && found_count < MOST_DEVICES; i++) {
        clruntime_traits traits;
        if (clruntime_describe(platform, ids[i], &traits))
            insert_gpus_first(&traits);
    }
}

static void search(void) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        search_platform(platforms[i]);
}

static bool has_gpu_node(void) {
    glob_t nodes;
    int result = glob("/dev/{nvidiactl,dri/renderD*,kfd,dxg,mali*,kgsl*,galcore}", GLOB_BRACE, NULL, &nodes);
    globfree(&nodes);
    return result == 0;
}

static gpublas_status explain_absence(bool gpus_only) {
    const char *wanted = gpus_only ? "GPU" : "device";
    if (has_gpu_node() && dlopen("libnvidia-opencl.so.1", RTLD_LAZY))
        return clruntime_fail(GPUBLAS_FAILED,
                              "no OpenCL %s, though NVIDIA's driver is installed; to register it, write "
                              "libnvidia-opencl.so.1 into /etc/OpenCL/vendors/nvidia.icd",
                              wanted);
    return clruntime_fail(GPUBLAS_FAILED, "no OpenCL %s; install your GPU's OpenCL driver%s", wanted,
                          gpus_only ? "" : ", or PoCL (pocl-opencl-icd) to run on the CPU");
}

gpublas_status clruntime_list(bool gpus_only, gpublas_device_info *devices, int capacity, int *count) {
    *count = 0;
    /* Listing loads every driver, which takes PoCL a tenth of a second. */
    if (gpus_only && !has_gpu_node())
        return clruntime_fail(GPUBLAS_FAILED, "no GPU device node in /dev");
    pthread_once(&search_once, search);
    int available = gpus_only ? gpu_count : found_count;
    if (available == 0)
        return explain_absence(gpus_only);
    for (; *count < available && *count < capacity; ++*count)
        devices[*count] = found[*count].info;
    return GPUBLAS_OK;
}

static cl_int connect_device(gpublas_device *device) {
    cl_int code;
    device->context = clCreateContext(NULL, 1, &device->traits->id, NULL, NULL, &code);
    for (int queue = 0; queue < GPUBLAS_QUEUES && code == CL_SUCCESS; queue++)
        device->queues[queue] = clCreateCommandQueue(device->context, device->traits->id, 0, &code);
    return code;
}

static void discard(gpublas_device *device) {
    for (int queue = 0; queue < GPUBLAS_QUEUES && device->queues[queue]; queue++)
        clReleaseCommandQueue(device->queues[queue]);
    if (device->context)
        clReleaseContext(device->context);
    free(device);
}

gpublas_status clruntime_open(int index, size_t size, gpublas_device **device) {
    pthread_once(&search_once, search);
    if (index < 0 || index >= found_count)
        return clruntime_fail(GPUBLAS_FAILED, "there is no OpenCL device %d", index);
    gpublas_device *opened = calloc(1, size);
    if (!opened)
        return clruntime_check(CL_OUT_OF_HOST_MEMORY, "opening the device");
    opened->traits = &found[index];
    cl_int code = connect_device(opened);
    if (code == CL_SUCCESS)
        *device = opened;
    else
        discard(opened);
    return clruntime_check(code, "opening the device");
}
