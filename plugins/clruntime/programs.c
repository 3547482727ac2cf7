/* Gets a built program from the disk cache, or else from the compiler. */
#include "cache.h"
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

static const char element_source[] = {
#include "plugins/clruntime/element.inc"
    0};

static cl_program load(const gpublas_device *device, uint64_t key, const char *options) {
    size_t size;
    unsigned char *binary = clruntime_cache_load(key, &size);
    if (!binary)
        return NULL;
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->traits->id, &size, binaries, NULL, NULL);
    free(binary);
    if (!program || clBuildProgram(program, 0, NULL, options, NULL, NULL) == CL_SUCCESS)
        return program;
    clReleaseProgram(program);
    return NULL;
}

static void store(cl_program program, uint64_t key) {
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        clruntime_cache_store(key, binary, size);
    free(binary);
}

static gpublas_status report_first_error(cl_program program, cl_device_id id) {
    size_t size = 0;
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return clruntime_check(CL_BUILD_PROGRAM_FAILURE, "compiling");
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *error = strstr(log, "error"), *line = error ? error : log;
    clruntime_fail(GPUBLAS_UNSUPPORTED, "a kernel does not compile: %.*s", (int)strcspn(line, "\n"), line);
    free(log);
    return GPUBLAS_UNSUPPORTED;
}

static gpublas_status compile(const gpublas_device *device, const char *source, const char *options,
                              cl_program *program) {
    const char *sources[] = {element_source, source};
    cl_int code;
    *program = clCreateProgramWithSource(device->context, COUNT(sources), sources, NULL, &code);
    if (code != CL_SUCCESS)
        return clruntime_check(code, "creating a program");
    code = clBuildProgram(*program, 0, NULL, options, NULL, NULL);
    gpublas_status status = code == CL_BUILD_PROGRAM_FAILURE
                                ? report_first_error(*program, device->traits->id)
                                : clruntime_check(code, "compiling");
    if (status != GPUBLAS_OK)
        clReleaseProgram(*program);
    return status;
}

gpublas_status clruntime_build(const gpublas_device *device, const char *source, const char *options,
                               cl_program *program) {
    const char *inputs[] = {device->traits->info.name, device->traits->versions, element_source, source,
                            options};
    uint64_t key = clruntime_cache_key(inputs, COUNT(inputs));
    *program = load(device, key, options);
    if (*program)
        return GPUBLAS_OK;
    gpublas_status status = compile(device, source, options, program);
    if (status == GPUBLAS_OK)
        store(*program, key);
    return status;
}
