/* Device buffers and pinned host memory. */
#include "runtime.h"

static gpublas_status check_allocation(cl_int code, cl_mem buffer, const char *action) {
    if (code != CL_SUCCESS && buffer)
        clReleaseMemObject(buffer);
    return clruntime_check(code == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code, action);
}

gpublas_status clruntime_allocate(gpublas_device *device, size_t bytes, void **memory) {
    cl_int code;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    /* Drivers allocate at first use. A write brings a shortage to light now, while the core can adapt. */
    if (code == CL_SUCCESS)
        code =
            clEnqueueWriteBuffer(device->queues[GPUBLAS_UPLOADS], buffer, CL_TRUE, 0, 1, "", 0, NULL, NULL);
    if (code == CL_SUCCESS)
        *memory = buffer;
    return check_allocation(code, buffer, "allocating device memory");
}

void clruntime_release(gpublas_device *device, void *memory) {
    (void)device;
    clReleaseMemObject(memory);
}

/* OpenCL has no call to pin memory, but drivers pin a buffer's host memory for as long as it stays mapped. */
gpublas_status clruntime_pin(gpublas_device *device, void *address, size_t bytes) {
    cl_int code;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_USE_HOST_PTR, bytes, address, &code);
    if (code == CL_SUCCESS)
        clEnqueueMapBuffer(device->queues[GPUBLAS_UPLOADS], buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           bytes, 0, NULL, NULL, &code);
    return check_allocation(code, buffer, "pinning memory");
}
