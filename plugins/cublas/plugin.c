/* The cublas plugin's devices, memory and queues. */
#include "device.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What NVIDIA recommends for Hopper. Each stream has its own, or results would not repeat. */
enum { WORKSPACE_BYTES = 32 << 20 };

/* cuBLAS's own triangular routines are slower than its gemm, to which the core leaves the rest. */
static const int64_t LARGEST_TRIANGLE = 512;

static int attribute(CUdevice device, CUdevice_attribute which) {
    int value = 0;
    cuDeviceGetAttribute(&value, which, device);
    return value;
}

static gpublas_status describe(CUdevice device, gpublas_device_info *info) {
    *info = (gpublas_device_info){.is_gpu = true,
                                  .is_exclusive = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) ==
                                                  CU_COMPUTEMODE_EXCLUSIVE_PROCESS,
                                  .largest_triangle = LARGEST_TRIANGLE};
    double single = 0.8 * 2 * 128 * 1e3 * attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
                    attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    int ratio = attribute(device, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
    /* From Ampere on, the cards with fast double precision also have matrix units for it. */
    if (ratio < 1 || (ratio <= 2 && attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= 8))
        ratio = 1;
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
        info->flops[type] = gpublas_type_is_double(type) ? single / ratio : single;
    CUresult result = cuDeviceGetName(info->name, sizeof info->name, device);
    if (!result)
        result = cuDeviceTotalMem(&info->memory, device);
    info->largest_buffer = info->memory;
    return from_driver(result, "describing a device");
}

static gpublas_status list(bool gpus_only, gpublas_device_info *devices, int capacity, int *count) {
    (void)gpus_only;
    int version = 0;
    if (cuDriverGetVersion(&version) == CUDA_SUCCESS && version / 1000 < CUDA_VERSION / 1000)
        return fail(GPUBLAS_FAILED,
                    "the NVIDIA driver is for CUDA %d, but the plugin was built with CUDA %d; update "
                    "the driver, or build with an older toolkit",
                    version / 1000, CUDA_VERSION / 1000);
    CUresult result = cuInit(0);
    if (!result)
        result = cuDeviceGetCount(count);
    gpublas_status status = from_driver(result, "starting CUDA");
    *count = *count < capacity ? *count : capacity;
    for (int i = 0; !status && i < *count; i++)
        status = describe(i, &devices[i]);
    return status ? status : load_cublas();
}

static bool supports(int index, gpublas_routine routine, gpublas_type type) {
    (void)index;
    return cublas.routines[routine][type] || solver_has(routine);
}

/* The thread may be one of the program's, so its context is put back. While the program captures a graph,
 * only the relaxed mode keeps our calls from spoiling it. */
static CUstreamCaptureMode enter(const gpublas_device *device) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    cuCtxPushCurrent(device->context);
    cuThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

static gpublas_status leave(CUstreamCaptureMode mode, gpublas_status status) {
    cuThreadExchangeStreamCaptureMode(&mode);
    cuCtxPopCurrent(NULL);
    return status;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void *load_libraries(void *unused) {
    load_cublas();
    load_cusolver();
    return unused;
}

static void prepare_process(void) {
    /* These would let NVIDIA's libraries compute in less than full precision. */
    unsetenv("NVIDIA_TF32_OVERRIDE");
    unsetenv("CUBLAS_EMULATE_SINGLE_PRECISION");
    unsetenv("CUBLAS_EMULATE_DOUBLE_PRECISION");
    /* A context is quicker to create with fewer connections, and two serve our queues as well as more do. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", false);
    pthread_t loader;
    if (pthread_create(&loader, NULL, load_libraries, NULL) == 0)
        pthread_detach(loader);
}

/* cuBLAS may have read a variable at any time, so one that was ever set counts. */
static void watch_environment(gpublas_device *device) {
    for (char **variable = environ; variable && *variable; variable++) {
        bool emulates = starts_with(*variable, "CUBLAS_EMULATE_");
        const char *value = strchr(*variable, '=');
        if (value && strcmp(value, "=0") == 0)
            continue;
        device->precision_at_risk[false] |= emulates || starts_with(*variable, "NVIDIA_TF32_OVERRIDE=");
        device->precision_at_risk[true] |= emulates;
    }
}

static gpublas_status create_handle(gpublas_device *device, int queue) {
    cublasHandle_t *handle = &device->handles[queue];
    CUdeviceptr workspace;
    gpublas_status status =
        from_driver(cuMemAlloc(&workspace, WORKSPACE_BYTES), "allocating cuBLAS's workspace");
    if (status)
        return status;
    cublasStatus_t result = cublas.create(handle);
    if (!result)
        result = cublas.set_stream(*handle, device->streams[queue]);
    if (!result)
        result = cublas.set_workspace(*handle, (void *)workspace, WORKSPACE_BYTES);
    if (!result)
        return GPUBLAS_OK;
    cuMemFree(workspace);
    *handle = NULL;
    /* This is how cublasCreate says that the device is full. */
    return from_cublas(result == CUBLAS_STATUS_NOT_INITIALIZED ? CUBLAS_STATUS_ALLOC_FAILED : result,
                       "starting cuBLAS");
}

/* Creates only what is missing, so that an attempt which ran out of memory can be taken up again. */
static gpublas_status create_queues(gpublas_device *device) {
    CUresult result = cuCtxGetId(device->context, &device->context_id);
    for (int queue = 0; queue < GPUBLAS_QUEUES; queue++) {
        if (!result && !device->streams[queue])
            result = cuStreamCreate(&device->streams[queue], CU_STREAM_NON_BLOCKING);
        for (int event = 0; event < GPUBLAS_EVENTS; event++)
            if (!result && !device->events[queue][event])
                result = cuEventCreate(&device->events[queue][event], CU_EVENT_DISABLE_TIMING);
    }
    gpublas_status status = from_driver(result, "creating streams");
    for (int queue = GPUBLAS_COMPUTE_0; queue < GPUBLAS_QUEUES; queue++)
        if (!status && !device->handles[queue])
            status = create_handle(device, queue);
    return status;
}

static gpublas_status open_device(int index, gpublas_device **opened) {
    static gpublas_device devices[64];
    gpublas_device *device = *opened = &devices[index];
    watch_environment(device);
    CUresult result = device->context ? CUDA_SUCCESS : cuDevicePrimaryCtxRetain(&device->context, index);
    if (result) {
        device->context = NULL;
        return from_driver(result, "creating a context");
    }
    CUstreamCaptureMode mode = enter(device);
    return leave(mode, create_queues(device));
}

static gpublas_status allocate(gpublas_device *device, size_t bytes, void **memory) {
    CUdeviceptr address = 0;
    CUstreamCaptureMode mode = enter(device);
    CUresult result = cuMemAlloc(&address, bytes);
    *memory = (void *)address;
    return leave(mode, from_driver(result, "allocating device memory"));
}

static void release(gpublas_device *device, void *memory) {
    CUstreamCaptureMode mode = enter(device);
    cuMemFree((CUdeviceptr)memory);
    leave(mode, GPUBLAS_OK);
}

static gpublas_status pin(gpublas_device *device, void *address, size_t bytes) {
    CUstreamCaptureMode mode = enter(device);
    return leave(mode, from_driver(cuMemHostRegister(address, bytes, 0), "pinning memory"));
}

static gpublas_status mark(gpublas_device *device, int queue, int event, gpublas_status so_far) {
    return so_far ? so_far
                  : from_driver(cuEventRecord(device->events[queue][event], device->streams[queue]),
                                "recording an event");
}

static gpublas_status transfer(gpublas_device *device, const gpublas_copy *copy, int queue, int event) {
    CUdeviceptr on_device = (CUdeviceptr)copy->memory + copy->offset;
    bool up = queue == GPUBLAS_UPLOADS;
    CUDA_MEMCPY2D shape = {.srcMemoryType = up ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                           .srcHost = copy->pinned,
                           .srcDevice = on_device,
                           .srcPitch = up ? copy->width : copy->pitch,
                           .dstMemoryType = up ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
                           .dstHost = copy->pinned,
                           .dstDevice = on_device,
                           .dstPitch = up ? copy->pitch : copy->width,
                           .WidthInBytes = copy->width,
                           .Height = copy->columns};
    size_t bytes = copy->width * copy->columns;
    CUstream stream = device->streams[queue];
    CUstreamCaptureMode mode = enter(device);
    CUresult result = copy->pitch != copy->width && copy->columns > 1 ? cuMemcpy2DAsync(&shape, stream)
                      : up ? cuMemcpyHtoDAsync(on_device, copy->pinned, bytes, stream)
                           : cuMemcpyDtoHAsync(copy->pinned, on_device, bytes, stream);
    return leave(mode, mark(device, queue, event, from_driver(result, "copying")));
}

static gpublas_status upload(gpublas_device *device, const gpublas_copy *copy, int event) {
    return transfer(device, copy, GPUBLAS_UPLOADS, event);
}

static gpublas_status download(gpublas_device *device, const gpublas_copy *copy, int event) {
    return transfer(device, copy, GPUBLAS_DOWNLOADS, event);
}

static gpublas_status run(gpublas_device *device, const gpublas_op *op, int queue, int event) {
    CUstreamCaptureMode mode = enter(device);
    return leave(mode, mark(device, queue, event, blas_run(device, op, queue)));
}

static gpublas_status run_step(gpublas_device *device, const gpublas_step *step, int queue, int event) {
    CUstreamCaptureMode mode = enter(device);
    return leave(mode, mark(device, queue, event,
                            (step->routine == GPUBLAS_ADD ? blas_add : solver_run)(device, step, queue)));
}

static gpublas_status poll_event(gpublas_device *device, int queue, int event) {
    CUstreamCaptureMode mode = enter(device);
    CUresult result = cuEventQuery(device->events[queue][event]);
    return leave(mode, result == CUDA_ERROR_NOT_READY ? GPUBLAS_PENDING
                                                      : from_driver(result, "waiting for the device"));
}

static gpublas_status await_streams(gpublas_device *device, const CUstream *streams, int count) {
    CUresult result = CUDA_SUCCESS;
    CUstreamCaptureMode mode = enter(device);
    for (int i = 0; i < count && !result; i++)
        result = cuStreamSynchronize(streams[i]);
    return leave(mode, from_driver(result, "waiting for the device"));
}

static gpublas_status finish(gpublas_device *device) {
    return await_streams(device, device->streams, GPUBLAS_QUEUES);
}

static gpublas_status await_program(gpublas_device *device) {
    unsigned long long id = 0;
    watch_environment(device);
    /* cudaDeviceReset destroys our streams with everything else. */
    if (cuCtxGetId(device->context, &id) != CUDA_SUCCESS || id != device->context_id)
        return fail(GPUBLAS_LOST, "the program has reset or broken its CUDA context");
    /* The program's default stream is one of these two, depending on how it was compiled. */
    return await_streams(device, (CUstream[]){CU_STREAM_LEGACY, CU_STREAM_PER_THREAD}, 2);
}

/* Needs no context, and fails at once while CUDA is not started. */
static int locate(const void *address) {
    unsigned type = 0;
    int ordinal = 0, managed = 0;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED};
    if (cuPointerGetAttributes(3, asked, (void *[]){&type, &ordinal, &managed}, (CUdeviceptr)address) ||
        (type != CU_MEMORYTYPE_DEVICE && !managed))
        return GPUBLAS_HOST_MEMORY;
    return managed ? GPUBLAS_ANY_DEVICE : ordinal;
}

static gpublas_status step_scratch(gpublas_device *device, const gpublas_step *step, size_t *bytes) {
    CUstreamCaptureMode mode = enter(device);
    return leave(mode, solver_scratch(device, step, bytes));
}

const gpublas_plugin_table gpublas_plugin = {.abi = GPUBLAS_PLUGIN_ABI,
                                             .size = sizeof gpublas_plugin,
                                             .error = last_error,
                                             .list = list,
                                             .open = open_device,
                                             .allocate = allocate,
                                             .release = release,

                                             .upload = upload,
                                             .download = download,
                                             .run = run,
                                             .poll = poll_event,
                                             .finish = finish,
                                             .prepare_process = prepare_process,
                                             .pin = pin,
                                             .supports = supports,
                                             .step_scratch = step_scratch,
                                             .run_step = run_step,
                                             .locate = locate,
                                             .await_program = await_program};
