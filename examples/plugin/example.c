/* The least that a device plugin can be. Its device is host memory and plain loops, and each piece of work is
 * complete when its call returns.
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags gpublas) example.c -o example.so
 *     GPUBLAS_PLUGIN_PATH=$PWD gpublas check example */
#include <gpublas/plugin.h>

#include <complex.h>
#include <stdlib.h>
#include <string.h>

static const char *error(void) {
    return "out of memory";
}

static gpublas_status list(bool gpus_only, gpublas_device_info *devices, int capacity, int *count) {
    (void)gpus_only, (void)capacity;
    /* With triangles of order 1, the core does all the rest of trsm by gemm. */
    devices[0] = (gpublas_device_info){.name = "plain loops",
                                       .memory = 1 << 30,
                                       .largest_buffer = 1 << 30,
                                       .flops = {1e8, 1e8, 1e8, 1e8},
                                       .largest_triangle = 1};
    *count = 1;
    return GPUBLAS_OK;
}

/* A real device would keep its context, queues and events here. */
struct gpublas_device {
    int index;
};

static gpublas_status open_device(int index, gpublas_device **device) {
    static gpublas_device only;
    only.index = index;
    *device = &only;
    return GPUBLAS_OK;
}

static gpublas_status allocate(gpublas_device *device, size_t bytes, void **memory) {
    (void)device;
    *memory = malloc(bytes);
    return *memory ? GPUBLAS_OK : GPUBLAS_NO_MEMORY;
}

static void release(gpublas_device *device, void *memory) {
    (void)device;
    free(memory);
}

static char *device_column(const gpublas_copy *copy, size_t column) {
    return (char *)copy->memory + copy->offset + column * copy->pitch;
}

static gpublas_status upload(gpublas_device *device, const gpublas_copy *copy, int event) {
    (void)device, (void)event;
    for (size_t j = 0; j < copy->columns; j++)
        memcpy(device_column(copy, j), (char *)copy->pinned + j * copy->width, copy->width);
    return GPUBLAS_OK;
}

static gpublas_status download(gpublas_device *device, const gpublas_copy *copy, int event) {
    (void)device, (void)event;
    for (size_t j = 0; j < copy->columns; j++)
        memcpy((char *)copy->pinned + j * copy->width, device_column(copy, j), copy->width);
    return GPUBLAS_OK;
}

/* Element (i, j) of the matrix, or of its transpose or adjoint. */
static double complex get(gpublas_type type, gpublas_matrix matrix, char trans, int64_t i, int64_t j) {
    int64_t at = matrix.offset + (trans == 'N' ? i + j * matrix.ld : j + i * matrix.ld);
    double complex value = type == GPUBLAS_S   ? ((float *)matrix.memory)[at]
                           : type == GPUBLAS_D ? ((double *)matrix.memory)[at]
                           : type == GPUBLAS_C ? ((float complex *)matrix.memory)[at]
                                               : ((double complex *)matrix.memory)[at];
    return trans == 'C' ? conj(value) : value;
}

static void put(gpublas_type type, gpublas_matrix matrix, int64_t i, int64_t j, double complex value) {
    int64_t at = matrix.offset + i + j * matrix.ld;
    if (type == GPUBLAS_S)
        ((float *)matrix.memory)[at] = (float)creal(value);
    else if (type == GPUBLAS_D)
        ((double *)matrix.memory)[at] = creal(value);
    else if (type == GPUBLAS_C)
        ((float complex *)matrix.memory)[at] = (float complex)value;
    else
        ((double complex *)matrix.memory)[at] = value;
}

static void gemm(gpublas_op op) {
    for (int64_t product = 0; product < op.batch; product++) {
        for (int64_t j = 0; j < op.n; j++)
            for (int64_t i = 0; i < op.m; i++) {
                double complex sum = 0;
                for (int64_t l = 0; l < op.k; l++)
                    sum += get(op.type, op.a, op.transa, i, l) * get(op.type, op.b, op.transb, l, j);
                double complex kept = op.beta == 0 ? 0 : op.beta * get(op.type, op.c, 'N', i, j);
                put(op.type, op.c, i, j, op.alpha * sum + kept);
            }
        op.a.offset += op.a.stride;
        op.b.offset += op.b.stride;
        op.c.offset += op.c.stride;
    }
}

static void trsm(const gpublas_op *op) {
    double complex diagonal = op->diag == 'U' ? 1 : get(op->type, op->a, op->transa, 0, 0);
    for (int64_t j = 0; j < op->n; j++)
        for (int64_t i = 0; i < op->m; i++) {
            double complex value = op->alpha * get(op->type, op->c, 'N', i, j);
            put(op->type, op->c, i, j, value / diagonal);
        }
}

static void dot(const gpublas_op *op) {
    double complex sum = 0;
    for (int64_t j = 0; j < op->n; j++)
        for (int64_t i = 0; i < op->m; i++)
            sum += get(op->type, op->a, 'N', i, j) * get(op->type, op->b, 'N', i, j);
    put(op->type, op->c, 0, 0, sum);
}

static gpublas_status run(gpublas_device *device, const gpublas_op *op, int queue, int event) {
    (void)device, (void)queue, (void)event;
    if (op->routine == GPUBLAS_GEMM)
        gemm(*op);
    else if (op->routine == GPUBLAS_DOT)
        dot(op);
    else
        trsm(op);
    return GPUBLAS_OK;
}

static gpublas_status poll_event(gpublas_device *device, int queue, int event) {
    (void)device, (void)queue, (void)event;
    return GPUBLAS_OK;
}

static gpublas_status finish(gpublas_device *device) {
    (void)device;
    return GPUBLAS_OK;
}

const gpublas_plugin_table gpublas_plugin = {
    .abi = GPUBLAS_PLUGIN_ABI,
    .size = sizeof gpublas_plugin,
    .error = error,
    .list = list,
    .open = open_device,
    .allocate = allocate,
    .release = release,

    .upload = upload,
    .download = download,
    .run = run,
    .poll = poll_event,
    .finish = finish,
};
