/* What a call asks of whoever runs it, in terms that name no routine. */
#ifndef GPUBLAS_CALL_WORK_H
#define GPUBLAS_CALL_WORK_H

#include <gpublas/plugin.h>

/* A set of gpublas_routine. */
typedef uint32_t operation_set;
#define OPERATION(name) ((operation_set)1 << GPUBLAS_##name)

struct work {
    gpublas_type type;
    double flops;
    double bytes_in, bytes_out; /* the least that a device must receive and send */
    double matrices;            /* how many calls a CPU library would need */
    /* The shares of gemm's rate that the routine reaches. */
    double host_efficiency, device_efficiency;
    double serial_seconds; /* what a device spends on steps that wait for each other, however fast it is */
    bool host_is_serial;
    bool overlaps;         /* transfers run beside the arithmetic */
    bool splits;           /* several devices can share it */
    double repeated_bytes; /* what each further device then needs a copy of */
};

#endif
