/* The functions of gpublas.h that are no BLAS. */
#include "dispatch.h"
#include "report/counters.h"
#include "route/rules.h"

const char *gpublas_version(void) {
    return PACKAGE_VERSION;
}

int gpublas_set_backend(const char *backend) {
    if (!rules_set(backend))
        return -1;
    dispatch_reconsider(false);
    return 0;
}

size_t gpublas_read_counters(gpublas_counter *counters, size_t capacity) {
    return counters_read(counters, capacity);
}

void gpublas_reset_counters(void) {
    counters_reset();
    dispatch_reconsider(true);
}
