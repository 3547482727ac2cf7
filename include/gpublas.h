/* What gpublas offers beyond BLAS. This header may be included beside any cblas.h, and from C++. */
#ifndef GPUBLAS_H
#define GPUBLAS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

const char *gpublas_version(void);

/* The sum of a(i,j) b(i,j) over two column-major m x n matrices. For row-major ones, exchange m and n.
 * A bad argument is reported by position and gives 0. */
float gpublas_sdot_matrix(int64_t m, int64_t n, const float *a, int64_t lda, const float *b, int64_t ldb);
double gpublas_ddot_matrix(int64_t m, int64_t n, const double *a, int64_t lda, const double *b, int64_t ldb);

/* Replaces GPUBLAS_BACKEND for all threads and takes the same values; NULL goes back to the variable. Returns
 * 0, or -1 after a line on stderr if the value is bad, in which case nothing changes. */
int gpublas_set_backend(const char *backend);

/* Calls that agree in routine, size, backend, devices and reason. The strings last until the next reset. */
typedef struct {
    const char *routine; /* such as "dgemm", whatever the spelling */
    const char
        *backend; /* who did the work: a plugin's name, "host", or "threads" for gpublas's own CPU code */
    const char *device; /* the device or CPU library; several are joined by " + " */
    const char *reason;
    uint32_t devices; /* bit i is set if device i took part */
    int64_t size;     /* each call had the flops of a real n x n x n gemm, with size <= n < 2 size */
    int64_t count;
    double seconds, flops;
    double seconds_saved; /* the cost model's estimate; negative for a loss */
} gpublas_counter;

/* Copies up to `capacity` counters and returns how many there are. Small calls are counted only while
 * GPUBLAS_REPORT is set, or after a reset. */
size_t gpublas_read_counters(gpublas_counter *counters, size_t capacity);
void gpublas_reset_counters(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
