/* sgemm_ and dgemm_ as a program would write them with CLBlast: copy, multiply, copy back. A peer for
 * `gpublas bench --against`. The context and buffers last across calls, to its advantage. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPORT __attribute__((visibility("default")))

static cl_context context;
static cl_command_queue queue;
static cl_mem buffers[3];
static size_t capacities[3];

static void must(int status) {
    if (status) {
        fprintf(stderr, "OpenCL or CLBlast error %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static void start(void) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_device_id device = NULL;
    must(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint i = 0; i < count && i < 8 && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    must(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
}

static void put(int which, const void *matrix, size_t bytes, bool is_read) {
    if (bytes > capacities[which]) {
        if (buffers[which])
            clReleaseMemObject(buffers[which]);
        buffers[which] = clCreateBuffer(context, CL_MEM_READ_WRITE, capacities[which] = bytes, NULL, NULL);
    }
    if (is_read)
        must(clEnqueueWriteBuffer(queue, buffers[which], CL_FALSE, 0, bytes, matrix, 0, NULL, NULL));
}

static void multiply(size_t size, bool transa, bool transb, int m, int n, int k, double alpha, const void *a,
                     int lda, const void *b, int ldb, double beta, void *c, int ldc) {
    if (!context)
        start();
    put(0, a, size * lda * (transa ? m : k), true);
    put(1, b, size * ldb * (transb ? k : n), true);
    put(2, c, size * ldc * n, beta != 0 || ldc > m);
    CLBlastTranspose ta = transa ? CLBlastTransposeYes : CLBlastTransposeNo,
                     tb = transb ? CLBlastTransposeYes : CLBlastTransposeNo;
    must(size == sizeof(float)
             ? CLBlastSgemm(CLBlastLayoutColMajor, ta, tb, m, n, k, (float)alpha, buffers[0], 0, lda,
                            buffers[1], 0, ldb, (float)beta, buffers[2], 0, ldc, &queue, NULL)
             : CLBlastDgemm(CLBlastLayoutColMajor, ta, tb, m, n, k, alpha, buffers[0], 0, lda, buffers[1], 0,
                            ldb, beta, buffers[2], 0, ldc, &queue, NULL));
    must(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, size * ldc * n, c, 0, NULL, NULL));
}

EXPORT void sgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
                   const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
                   const float *beta, float *c, const int *ldc) {
    multiply(sizeof *a, *transa != 'N', *transb != 'N', *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

EXPORT void dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
                   const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
                   const double *beta, double *c, const int *ldc) {
    multiply(sizeof *a, *transa != 'N', *transb != 'N', *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}
