/* Precedes every kernel. The host defines IS_DOUBLE, IS_COMPLEX, IS_CPU and GROUP_SIZE. */

#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define REAL_MAX DBL_MAX
#else
#define REAL float
#define REAL_MAX FLT_MAX
#endif

#define PASTE(left, right) left##right
#define VECTOR_OF(type, width) PASTE(type, width)

typedef REAL real;
typedef VECTOR_OF(REAL, 2) real2;
typedef VECTOR_OF(REAL, 4) real4;

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))

/* A private array stays in registers only if every loop over it is unrolled. Outside the innermost loops a
 * CPU gains little from that, and takes far longer to compile. */
#define UNROLL _Pragma("unroll")
#if IS_CPU
#define UNROLL_ON_GPU _Pragma("nounroll")
#else
#define UNROLL_ON_GPU UNROLL
#endif
