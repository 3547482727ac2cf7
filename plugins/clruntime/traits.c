/* Asks a device what it is and what it can do. */
#include "runtime.h"

#include <CL/cl_ext.h>
#include <stdio.h>

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de };

/* A query that the device does not know leaves the value as it was. */
#define QUERY(id, name, value) clGetDeviceInfo(id, name, sizeof(value), &(value), NULL)

static bool is_usable(cl_device_id id) {
    cl_bool available = CL_FALSE, compiles = CL_FALSE;
    QUERY(id, CL_DEVICE_AVAILABLE, available);
    QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, compiles);
    return available && compiles;
}

static void read_names(cl_platform_id platform, clruntime_traits *traits) {
    char name[512] = "", platform_version[512] = "", driver_version[512] = "";
    QUERY(traits->id, CL_DEVICE_NAME, name);
    QUERY(traits->id, CL_DRIVER_VERSION, driver_version);
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof platform_version, platform_version, NULL);
    snprintf(traits->info.name, sizeof traits->info.name, "%.127s", name);
    snprintf(traits->versions, sizeof traits->versions, "%.255s %.255s", platform_version, driver_version);
}

static void read_limits(clruntime_traits *traits) {
    cl_ulong memory = 0, largest_buffer = 0;
    QUERY(traits->id, CL_DEVICE_GLOBAL_MEM_SIZE, memory);
    QUERY(traits->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest_buffer);
    QUERY(traits->id, CL_DEVICE_MAX_COMPUTE_UNITS, traits->compute_units);
    QUERY(traits->id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, traits->float_lanes);
    QUERY(traits->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, traits->largest_group);
    QUERY(traits->id, CL_DEVICE_LOCAL_MEM_SIZE, traits->local_memory);
    traits->info.memory = memory;
    traits->info.largest_buffer = largest_buffer;
    traits->info.largest_triangle = traits->local_memory >= 48 << 10 ? 128 : 64;
}

static cl_uint nvidia_capability(cl_device_id id) {
    cl_uint major = 0, minor = 0;
    QUERY(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, major);
    QUERY(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, minor);
    return 10 * major + minor;
}

static bool has_arithmetic(cl_device_id id, gpublas_type type, cl_device_fp_config needed) {
    cl_device_fp_config config = 0;
    QUERY(id, gpublas_type_is_double(type) ? CL_DEVICE_DOUBLE_FP_CONFIG : CL_DEVICE_SINGLE_FP_CONFIG, config);
    return (config & needed) == needed;
}

static double float_lanes_per_unit(const clruntime_traits *traits, cl_uint vendor) {
    if (!traits->info.is_gpu)
        return traits->float_lanes;
    return vendor == VENDOR_NVIDIA ? 128 : vendor == VENDOR_AMD ? 64 : 8;
}

/* Of NVIDIA's GPUs, those numbered x.0 from 6.0 to 10.0 are built for double precision. */
static double double_slowdown(const clruntime_traits *traits) {
    cl_uint capability = traits->nvidia_capability;
    bool is_fast = capability >= 60 && capability <= 100 && capability % 10 == 0;
    return capability == 90 ? 1 : is_fast || !traits->info.is_gpu ? 2 : 32;
}

static void guess_flops(clruntime_traits *traits, cl_uint vendor) {
    const double share_of_peak = 0.7;
    cl_uint megahertz = 0;
    QUERY(traits->id, CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz);
    double cycles = 1e6 * (megahertz ? megahertz : 1000) * traits->compute_units;
    double single = share_of_peak * 2 * cycles * float_lanes_per_unit(traits, vendor);
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
        if (has_arithmetic(traits->id, type, CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST))
            traits->info.flops[type] = single / (gpublas_type_is_double(type) ? double_slowdown(traits) : 1);
}

bool clruntime_describe(cl_platform_id platform, cl_device_id id, clruntime_traits *traits) {
    if (!is_usable(id))
        return false;
    cl_device_type type = 0;
    cl_uint vendor = 0;
    QUERY(id, CL_DEVICE_TYPE, type);
    QUERY(id, CL_DEVICE_VENDOR_ID, vendor);
    *traits = (clruntime_traits){
        .id = id,
        /* Simulators claim every type. */
        .info.is_gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU),
        .is_cpu = (type & CL_DEVICE_TYPE_CPU) && !(type & CL_DEVICE_TYPE_GPU),
        .can_round_division = has_arithmetic(id, GPUBLAS_S, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
        .nvidia_capability = vendor == VENDOR_NVIDIA ? nvidia_capability(id) : 0,
    };
    read_names(platform, traits);
    read_limits(traits);
    guess_flops(traits, vendor);
    return true;
}
