/* What a file in drivers/ provides, and what it reads its arguments with. */
#ifndef GPUBLAS_LAPACK_DRIVER_H
#define GPUBLAS_LAPACK_DRIVER_H

#include "lapack/job.h"
#include "lapack/workspace.h"

struct blas;
struct device_set;

struct description {
    /* All other calls go to the host, which reports bad arguments and has the options that we lack. */
    bool is_accepted;
    operation_set operations;
    struct work work;
    double least_workspace[WORKSPACES];

    /* The rest is optional. */
    double host_serial_seconds; /* beside the work, and whatever the host's threads */
    /* For a device that lacks the operations or the memory. It needs only what every device has. */
    enum outcome (*run_streamed)(const struct call *call, const struct device_set *devices,
                                 struct blas *host);
    /* Makes the choices that LAPACK leaves free, in a finished call: see signs.h. */
    void (*settle)(const struct call *call);
};

struct driver {
    struct description (*describe)(const struct call *call);
    void (*run)(struct job *job, const struct call *call);
};

/* Ends a driver's file, which has defined both functions under these names. */
#define DRIVER(name) const struct driver name##_driver = {describe, run}

const struct driver *driver_of(const struct routine *routine);

/* What a routine costs. Flops count as for a real type, and transfers in elements. */
struct cost {
    double flops, elements_in, elements_out;
    double host_efficiency, device_efficiency, serial_seconds;
};

struct work work_of(const struct call *call, struct cost cost);

/* A size as a real number, for costs and workspaces. */
static inline double amount(const struct call *call, enum argument argument) {
    return (double)call_integer(call, argument);
}

/* False if the routine has no such argument. */
bool letter_is(const struct call *call, enum argument argument, const char *letters);

/* Whether a matrix argument is not empty, and has a valid leading dimension. */
bool has_matrix(const struct call *call, enum argument matrix, double rows, double columns);

/* A matrix argument. The second is a Hermitian one of order n, in the triangle that `uplo` names. */
struct view host_matrix(const struct call *call, enum argument matrix, int64_t rows, int64_t columns);
struct view host_hermitian(const struct call *call, enum argument matrix);

/* For an `a` that LAPACK destroys. A program that reads it all the same must not work only on a device. */
void mark_destroyed(const struct call *call);
/* These load and store reals in the precision of the call. */
double load_real(const struct call *call, enum argument argument);
void store_reals(const struct call *call, enum argument argument, const double *values, int64_t count);

#endif
