/* Keeps each device's built kernels, and launches them. */
#include "kernels.h"

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct clruntime_built {
    struct clruntime_built *next;
    clruntime_kernel variant;
    gpublas_type type;
    cl_kernel handle; /* NULL where the device refused the variant, which is not compiled again */
    char refusal[256];
};

static gpublas_status check_group_size(const gpublas_device *device, struct clruntime_built *built) {
    size_t largest = 0;
    clGetKernelWorkGroupInfo(built->handle, device->traits->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                             &largest, NULL);
    if (largest >= built->variant.group_size)
        return GPUBLAS_OK;
    clReleaseKernel(built->handle);
    built->handle = NULL;
    return clruntime_check(CL_INVALID_WORK_GROUP_SIZE, built->variant.name);
}

static gpublas_status create(const gpublas_device *device, struct clruntime_built *built) {
    char options[2 * CLRUNTIME_OPTIONS_SIZE];
    /* Without -w, compilers built on Clang count their warnings on the program's stderr. */
    snprintf(options, sizeof options, "-w -DIS_DOUBLE=%d -DIS_COMPLEX=%d -DIS_CPU=%d -DGROUP_SIZE=%zu %s",
             gpublas_type_is_double(built->type), gpublas_type_is_complex(built->type),
             device->traits->is_cpu, built->variant.group_size, built->variant.options);
    cl_program program;
    gpublas_status status = clruntime_build(device, built->variant.source, options, &program);
    if (status != GPUBLAS_OK)
        return status;
    cl_int code;
    built->handle = clCreateKernel(program, built->variant.name, &code);
    clReleaseProgram(program);
    return code == CL_SUCCESS ? check_group_size(device, built) : clruntime_check(code, "creating a kernel");
}

static gpublas_status add(gpublas_device *device, gpublas_type type, const clruntime_kernel *variant) {
    struct clruntime_built *built = malloc(sizeof *built);
    if (!built)
        return clruntime_check(CL_OUT_OF_HOST_MEMORY, "creating a kernel");
    *built = (struct clruntime_built){.next = device->kernels, .variant = *variant, .type = type};
    gpublas_status status = create(device, built);
    if (status == GPUBLAS_UNSUPPORTED) {
        snprintf(built->refusal, sizeof built->refusal, "%s", clruntime_error());
    } else if (status != GPUBLAS_OK) {
        free(built);
        return status;
    }
    device->kernels = built;
    return GPUBLAS_OK;
}

static bool matches(const struct clruntime_built *built, gpublas_type type, const clruntime_kernel *variant) {
    return built->type == type && built->variant.source == variant->source &&
           built->variant.group_size == variant->group_size &&
           strcmp(built->variant.options, variant->options) == 0;
}

static gpublas_status find(gpublas_device *device, gpublas_type type, const clruntime_kernel *variant,
                           cl_kernel *handle) {
    for (const struct clruntime_built *built = device->kernels; built; built = built->next)
        if (matches(built, type, variant)) {
            *handle = built->handle;
            return *handle ? GPUBLAS_OK : clruntime_fail(GPUBLAS_UNSUPPORTED, "%s", built->refusal);
        }
    gpublas_status status = add(device, type, variant);
    return status == GPUBLAS_OK ? find(device, type, variant, handle) : status;
}

gpublas_status clruntime_launch(const clruntime_job *job, const clruntime_kernel *kernel, size_t groups,
                                const clruntime_argument *arguments, size_t argument_count) {
    cl_kernel handle = NULL;
    gpublas_status status = find(job->device, job->op->type, kernel, &handle);
    if (status != GPUBLAS_OK)
        return status;
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < argument_count && code == CL_SUCCESS; i++)
        code = clSetKernelArg(handle, i, arguments[i].size, arguments[i].value);
    size_t items = groups * kernel->group_size;
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(job->device->queues[job->queue], handle, 1, NULL, &items,
                                      &kernel->group_size, 0, NULL, job->event);
    return clruntime_check(code, kernel->name);
}

clruntime_argument clruntime_scalar_argument(gpublas_type type, double _Complex value,
                                             clruntime_scalar *storage) {
    if (gpublas_type_is_double(type)) {
        storage->doubles = (cl_double2){{creal(value), cimag(value)}};
        return ARGUMENT(storage->doubles);
    }
    storage->floats = (cl_float2){{(float)creal(value), (float)cimag(value)}};
    return ARGUMENT(storage->floats);
}
