#include "device.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char message[400];

const char *last_error(void) {
    return message;
}

gpublas_status fail(gpublas_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

/* After these, CUDA refuses all work until the process ends. */
static bool is_lasting(CUresult result) {
    /* By number, since older toolkits lack their names. */
    enum { CONTAINED = 226, TENSOR_MEMORY_LEAK = 721, MPS_CLIENT_TERMINATED = 810, EXTERNAL_DEVICE = 911 };
    int code = result;
    return code == CONTAINED || code == TENSOR_MEMORY_LEAK || code == MPS_CLIENT_TERMINATED ||
           code == EXTERNAL_DEVICE || result == CUDA_ERROR_ILLEGAL_ADDRESS ||
           result == CUDA_ERROR_LAUNCH_TIMEOUT || result == CUDA_ERROR_CONTEXT_IS_DESTROYED ||
           result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED) ||
           result == CUDA_ERROR_ECC_UNCORRECTABLE || result == CUDA_ERROR_DEINITIALIZED ||
           result == CUDA_ERROR_UNKNOWN;
}

gpublas_status from_driver(CUresult result, const char *doing) {
    if (result == CUDA_SUCCESS)
        return GPUBLAS_OK;
    const char *text = NULL;
    cuGetErrorString(result, &text);
    return fail(result == CUDA_ERROR_OUT_OF_MEMORY ? GPUBLAS_NO_MEMORY
                : is_lasting(result)               ? GPUBLAS_LOST
                                                   : GPUBLAS_FAILED,
                "%s: %s (CUDA error %d)", doing, text ? text : "unknown", result);
}

gpublas_status from_cublas(cublasStatus_t result, const char *doing) {
    if (result == CUBLAS_STATUS_SUCCESS)
        return GPUBLAS_OK;
    return fail(result == CUBLAS_STATUS_ALLOC_FAILED ? GPUBLAS_NO_MEMORY : GPUBLAS_FAILED, "%s: %s", doing,
                cublas.status_string(result));
}
