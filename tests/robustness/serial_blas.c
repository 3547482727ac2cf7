/* Looks like an OpenBLAS without threads or locks. It computes nothing, and counts the calls that overlap. */
#include <stdatomic.h>
#include <unistd.h>

#pragma GCC visibility push(default)

atomic_int serial_calls, serial_overlaps;

int openblas_get_parallel(void) {
    return 0;
}

void dgemm_(void) {
    static atomic_int inside;
    serial_calls++;
    serial_overlaps += inside++ > 0;
    usleep(2000);
    inside--;
}

void sgemm_(void) __attribute__((alias("dgemm_")));
