/* As much of libcuda.so.1 as it takes to look loaded, and later started. */
enum { CUDA_ERROR_NOT_INITIALIZED = 3 };

static int status = CUDA_ERROR_NOT_INITIALIZED;

__attribute__((visibility("default"))) int cuInit(unsigned flags) {
    (void)flags;
    return status = 0;
}

__attribute__((visibility("default"))) int cuDeviceGetCount(int *count) {
    *count = 1;
    return status;
}
