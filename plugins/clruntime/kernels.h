/* Builds our own kernels when they are first needed, and launches them. */
#ifndef CLRUNTIME_KERNELS_H
#define CLRUNTIME_KERNELS_H

#include "runtime.h"

enum { CLRUNTIME_OPTIONS_SIZE = 256 };

/* One variant of a kernel. Its source is compiled after element.cl, with GROUP_SIZE defined. */
typedef struct {
    const char *name, *source;
    size_t group_size;
    char options[CLRUNTIME_OPTIONS_SIZE];
} clruntime_kernel;

typedef struct {
    size_t size;
    const void *value;
} clruntime_argument;

#define ARGUMENT(variable) ((clruntime_argument){sizeof(__typeof__(variable)), &(variable)})

typedef union {
    cl_float2 floats;
    cl_double2 doubles;
} clruntime_scalar;

/* The argument for a kernel's real2, which lives in `storage`. */
clruntime_argument clruntime_scalar_argument(gpublas_type type, double _Complex value,
                                             clruntime_scalar *storage);

/* GPUBLAS_UNSUPPORTED means that the device cannot build or hold this variant. */
gpublas_status clruntime_launch(const clruntime_job *job, const clruntime_kernel *kernel, size_t groups,
                                const clruntime_argument *arguments, size_t argument_count);

/* programs.c */
gpublas_status clruntime_build(const gpublas_device *device, const char *source, const char *options,
                               cl_program *program);

#endif
