/* The interface between libgpublas and its plugins.
 *
 * A plugin is a shared object NAME.so that exports one constant table, `gpublas_plugin`. Tiling, staging and
 * fault recovery belong to the core. A plugin reports trouble with a status; it never prints or aborts. */
#ifndef GPUBLAS_PLUGIN_H
#define GPUBLAS_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUBLAS_PLUGIN_ABI 1

typedef enum {
    GPUBLAS_OK,
    GPUBLAS_PENDING,     /* from poll: not finished yet */
    GPUBLAS_NO_MEMORY,   /* the core retries with smaller tiles */
    GPUBLAS_UNSUPPORTED, /* this operation is beyond the device, which is healthy */
    GPUBLAS_FAILED,      /* this operation failed; a later one may work */
    GPUBLAS_LOST,        /* nothing will work again; the core retires the device */
} gpublas_status;

typedef enum { GPUBLAS_S, GPUBLAS_D, GPUBLAS_C, GPUBLAS_Z, GPUBLAS_TYPES } gpublas_type;

static inline size_t gpublas_type_size(gpublas_type type) {
    return type == GPUBLAS_S ? 4 : type == GPUBLAS_Z ? 16 : 8;
}

static inline bool gpublas_type_is_complex(gpublas_type type) {
    return type == GPUBLAS_C || type == GPUBLAS_Z;
}

static inline bool gpublas_type_is_double(gpublas_type type) {
    return type == GPUBLAS_D || type == GPUBLAS_Z;
}

typedef enum {
    /* Every device runs these three. */
    GPUBLAS_GEMM, /* `batch` products, each operand `stride` elements after the last */
    GPUBLAS_TRSM, /* in place on c, by substitution; the order of a is at most `largest_triangle` */
    GPUBLAS_DOT, /* real types: c[0] = the sum of a(i,j) b(i,j) over m x n; ld = m, except for located vectors
                  */
    /* These reach only a plugin that has `locate`, on the program's own device memory. */
    GPUBLAS_TRMM, /* in place on c, with trsm's limit; above order 1, c holds only finite values */
    GPUBLAS_SYMM,
    GPUBLAS_HEMM,
    GPUBLAS_SYRK,
    GPUBLAS_HERK,
    GPUBLAS_SYR2K,
    GPUBLAS_HER2K,
    GPUBLAS_GEMMT, /* the core turns this one into gemms */
    /* These reach only a plugin that has `workspace`. Pivots are int32_t, counted from 1. */
    GPUBLAS_GETRF, /* factors c; b gets the pivots */
    GPUBLAS_GETRS, /* solves in place on c, with factors a and pivots b */
    GPUBLAS_GETRI, /* turns the factors c, with pivots b, into the inverse */
    GPUBLAS_POTRF, /* factors c */
    GPUBLAS_POTRS, /* solves in place on c, with the factor a */
    GPUBLAS_GEQRF, /* factors c; b gets tau */
    GPUBLAS_ORGQR, /* turns k reflectors in c, with tau in b, into Q; ungqr for complex types */
    GPUBLAS_SYEVD, /* b gets the real eigenvalues of c, and c the vectors if `job` is 'V'; or heevd */
    GPUBLAS_GESV,  /* the core turns this one into getrf and getrs */
    GPUBLAS_POSV,  /* and this one into potrf and potrs */
    GPUBLAS_ROUTINES
} gpublas_routine;

/* A column-major matrix. Offset, ld and stride count elements. */
typedef struct {
    void *memory; /* a handle from `allocate`, or an address that `locate` claimed */
    int64_t offset, ld;
    int64_t stride; /* from one matrix of a batch to the next; may be 0 for a and b */
    bool listed;    /* only with `locate`: memory is a host array of `batch` addresses */
} gpublas_matrix;

/* One operation, in the terms of column-major reference BLAS. The output is always c, which is m x n.
 * Letters are upper case, and real types never carry 'C'. Sizes are positive and below 2^31, except
 * on located memory, where they are the caller's and k is 0 for an output that is only scaled. */
typedef struct {
    gpublas_routine routine;
    gpublas_type type;
    char side, uplo, transa, transb, diag, job;
    int64_t m, n, k, batch;
    double _Complex alpha, beta; /* with beta = 0, c holds garbage */
    gpublas_matrix a, b, c;
    gpublas_matrix work; /* factorizations only; LAPACK's info goes to its start, as an int32_t */
} gpublas_op;

/* `columns` runs of `width` bytes, back to back in pinned memory and `pitch` bytes apart on the device. */
typedef struct {
    void *pinned; /* an address inside memory from `allocate_pinned` */
    void *memory;
    size_t offset, pitch, width, columns;
} gpublas_copy;

/* A device has four in-order queues that may run at the same time. Each submission names one of its queue's
 * events, which the core polls to the end before it names it again. The core submits work only after it has
 * seen that work's inputs complete, so queues never wait for each other. */
enum { GPUBLAS_UPLOADS, GPUBLAS_DOWNLOADS, GPUBLAS_COMPUTE_0, GPUBLAS_COMPUTE_1, GPUBLAS_QUEUES };
enum { GPUBLAS_EVENTS = 32 };

typedef struct {
    char name[128];
    bool is_gpu;
    size_t memory, largest_buffer;
    double flops[GPUBLAS_TYPES]; /* a guess at gemm's rate; 0 where the type lacks full IEEE support */
    int64_t largest_triangle;    /* at least 1 */
} gpublas_device_info;

/* A CPU plugin's BLAS. */
typedef struct {
    void *handle; /* from dlopen */
    char name[128];
    bool one_caller_at_a_time;
} gpublas_cpu_library;

typedef enum { GPUBLAS_PAGEABLE = -1, GPUBLAS_ANY_DEVICE = -2 } gpublas_location;

typedef struct gpublas_device gpublas_device;

/* Calls on one device come from any thread, one at a time. Different devices are called concurrently. */
typedef struct {
    int abi; /* GPUBLAS_PLUGIN_ABI */

    /* Why this thread's last call failed, in one line. */
    const char *(*error)(void);

    /* A CPU plugin has this alone. `replacement` is GPUBLAS_CPU_LIBRARY, or NULL. */
    gpublas_status (*open_library)(const char *replacement, gpublas_cpu_library *library);

    /* Describes up to `capacity` devices, GPUs first, in the same order on every call. Finding none is a
     * failure with a cause. With `gpus_only`, drivers that cannot have a GPU are best left unloaded. */
    gpublas_status (*list)(bool gpus_only, gpublas_device_info *devices, int capacity, int *count);
    /* Devices stay open until the process ends. */
    gpublas_status (*open)(int index, gpublas_device **device);

    gpublas_status (*allocate)(gpublas_device *device, size_t bytes, void **memory);
    void (*release)(gpublas_device *device, void *memory);
    /* Called once for a device; the memory lasts as long as the device does. */
    gpublas_status (*allocate_pinned)(gpublas_device *device, size_t bytes, void **address);

    /* These three start work and return. Their arguments need not outlive the call. */
    gpublas_status (*upload)(gpublas_device *device, const gpublas_copy *copy, int event);
    gpublas_status (*download)(gpublas_device *device, const gpublas_copy *copy, int event);
    gpublas_status (*run)(gpublas_device *device, const gpublas_op *op, int queue, int event);
    /* Never blocks. Submitted work must progress with no call but this. */
    gpublas_status (*poll)(gpublas_device *device, int queue, int event);
    /* Waits for all queues and forgets their events. Called after a failure. */
    gpublas_status (*finish)(gpublas_device *device);

    /* The rest may be NULL. */

    /* Called before each BLAS call's work, for drivers whose state the program can destroy. */
    gpublas_status (*check)(gpublas_device *device);

    /* The index of the device that holds an address of the program's, or a gpublas_location. */
    int (*locate)(const void *address);
    /* Waits for the work that the program has queued on its default stream. */
    gpublas_status (*await_program)(gpublas_device *device);

    /* The bytes of `work` that a factorization needs, or GPUBLAS_UNSUPPORTED. */
    gpublas_status (*workspace)(gpublas_device *device, const gpublas_op *op, size_t *bytes);

    /* Tuning. `candidate` gives the index-th set of gemm parameters worth timing, as one line of text, or
     * NULL after the last; number 0 is the device's default. `configure` makes later gemms use such a line.
     */
    const char *(*candidate)(gpublas_device *device, gpublas_type type, int index);
    gpublas_status (*configure)(gpublas_device *device, gpublas_type type, const char *parameters);
} gpublas_plugin_table;

__attribute__((visibility("default"))) extern const gpublas_plugin_table gpublas_plugin;

#ifdef __cplusplus
}
#endif

#endif
