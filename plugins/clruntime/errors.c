/* Turns OpenCL's error codes into a status and a line of text. */
#include "runtime.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char message[320];

static const struct {
    cl_int code;
    gpublas_status status;
    const char *meaning;
} known_errors[] = {
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, GPUBLAS_NO_MEMORY, "the device is out of memory"},
    {CL_OUT_OF_HOST_MEMORY, GPUBLAS_NO_MEMORY, "the host is out of memory"},
    {CL_INVALID_BUFFER_SIZE, GPUBLAS_NO_MEMORY, "the buffer is larger than the device allows"},
    {CL_OUT_OF_RESOURCES, GPUBLAS_FAILED, "the device ran out of resources or a kernel faulted"},
    {CL_DEVICE_NOT_AVAILABLE, GPUBLAS_LOST, "the device is unavailable or held by another process"},
    {CL_COMPILER_NOT_AVAILABLE, GPUBLAS_UNSUPPORTED, "the driver has no compiler"},
    {CL_BUILD_PROGRAM_FAILURE, GPUBLAS_UNSUPPORTED, "a kernel does not compile"},
    {CL_INVALID_WORK_GROUP_SIZE, GPUBLAS_UNSUPPORTED, "the work-group is too large for the device"},
};

const char *clruntime_error(void) {
    return message;
}

gpublas_status clruntime_fail(gpublas_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

gpublas_status clruntime_check(cl_int code, const char *action) {
    if (code == CL_SUCCESS)
        return GPUBLAS_OK;
    for (size_t i = 0; i < COUNT(known_errors); i++)
        if (known_errors[i].code == code)
            return clruntime_fail(known_errors[i].status, "%s: %s (OpenCL error %d)", action,
                                  known_errors[i].meaning, code);
    return clruntime_fail(GPUBLAS_FAILED, "%s: OpenCL error %d", action, code);
}
