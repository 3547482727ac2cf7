/* The interface between libgpublas and its plugins.
 *
 * A plugin is a shared object NAME.so that exports one constant table, `gpublas_plugin`. Tiling, staging and
 * fault recovery belong to the core. A plugin reports trouble with a status; it never prints or aborts.
 *
 * A device plugin runs in a helper process. It is loaded into the program only for `locate`, and then used
 * there only for operands in the program's own device memory. */
#ifndef GPUBLAS_PLUGIN_H
#define GPUBLAS_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUBLAS_PLUGIN_ABI 2

typedef enum {
    GPUBLAS_OK,
    GPUBLAS_PENDING,     /* from poll: not finished yet */
    GPUBLAS_NO_MEMORY,   /* the core retries with smaller tiles */
    GPUBLAS_UNSUPPORTED, /* this operation is beyond the device, which is healthy */
    GPUBLAS_FAILED,      /* this operation failed; a later one may work */
    GPUBLAS_LOST,        /* nothing will work again in this process */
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

/* The order means nothing, and later versions add to the end. */
typedef enum {
    /* Every device runs these three, as a gpublas_op. */
    GPUBLAS_GEMM, /* `batch` products, each operand `stride` elements after the last */
    GPUBLAS_TRSM, /* in place on c, by substitution; the order of a is at most `largest_triangle` */
    GPUBLAS_DOT, /* real types: c[0] = the sum of a(i,j) b(i,j) over m x n; ld = m, except for located vectors
                  */
    /* These are a gpublas_op too. They serve located memory, and symm and hemm the checks of LAPACK's
       results. */
    GPUBLAS_TRMM, /* in place on c, with trsm's limit */
    GPUBLAS_SYMM,
    GPUBLAS_HEMM,
    GPUBLAS_SYRK,
    GPUBLAS_HERK,
    GPUBLAS_SYR2K,
    GPUBLAS_HER2K,
    GPUBLAS_GEMMT, /* never reaches a plugin: the core turns it into gemms */
    /* These are a gpublas_step. */
    GPUBLAS_ADD,
    GPUBLAS_GETRF,
    GPUBLAS_GETRS,
    GPUBLAS_POTRF,
    GPUBLAS_GEQRF,
    GPUBLAS_ORGQR,
    GPUBLAS_ORMQR,
    GPUBLAS_SYEVD,
    GPUBLAS_GESVD,
    GPUBLAS_GESVDP,
    GPUBLAS_GEEV,
    GPUBLAS_ROUTINES
} gpublas_routine;

/* A column-major matrix. Offset, ld and stride count elements. */
typedef struct {
    void *memory; /* a handle from `allocate`, or an address that `locate` claimed */
    int64_t offset, ld;
    int64_t stride; /* from one matrix of a batch to the next; may be 0 for a and b */
    bool listed;    /* only with `locate`: memory is a host array of `batch` addresses */
} gpublas_matrix;

/* Device memory for a plugin's own use during one operation or step. It counts against the memory cap. */
typedef struct {
    void *memory;
    size_t offset, bytes;
} gpublas_scratch;

/* One operation, in the terms of column-major reference BLAS. The output is always c, which is m x n.
 * Letters are upper case, and real types never carry 'C'. Sizes are positive and below 2^31, except
 * on located memory, where they are the caller's and k is 0 for an output that is only scaled. */
typedef struct {
    gpublas_routine routine;
    gpublas_type type;
    char side, uplo, transa, transb, diag;
    int64_t m, n, k, batch;
    double _Complex alpha, beta; /* with beta = 0, c holds garbage */
    gpublas_matrix a, b, c;
    gpublas_scratch scratch; /* what `gemm_scratch` asked for, at offset 0 */
} gpublas_op;

/* Arrays on the device, whose offsets count their own elements. Reals have the precision of the step's type.
 */
typedef struct {
    void *memory;
    int64_t offset;
} gpublas_reals;

typedef struct {
    void *memory;
    int64_t offset;
} gpublas_int64s;

/* One step of a LAPACK driver. Each is the LAPACK routine of its name, or that routine's complex counterpart.
 * The core checks the results, so a step may be wrong on hard input. */
typedef struct {
    gpublas_routine routine; /* says which member of the union applies */
    gpublas_type type;
    union {
        /* c = alpha op(a) + beta c, which is m x n. An operand whose factor is 0 is not read. */
        struct {
            char trans;
            int64_t m, n;
            double alpha, beta;
            gpublas_matrix a, c;
        } add;
        struct {
            int64_t m, n;
            gpublas_matrix a;
            gpublas_int64s pivots;
        } getrf;
        struct {
            char trans;
            int64_t n, right_sides;
            gpublas_matrix a, b;
            gpublas_int64s pivots;
        } getrs;
        struct {
            char uplo;
            int64_t n;
            gpublas_matrix a;
        } potrf;
        struct {
            int64_t m, n;
            gpublas_matrix a, tau;
        } geqrf;
        struct {
            int64_t m, n, k;
            gpublas_matrix a, tau;
        } orgqr;
        /* From the left, on the m x n matrix c. */
        struct {
            char trans;
            int64_t m, n, k;
            gpublas_matrix a, tau, c;
        } ormqr;
        /* With vectors. */
        struct {
            char uplo;
            int64_t n;
            gpublas_matrix a;
            gpublas_reals values;
        } syevd;
        /* Of a square matrix, which is destroyed. GESVD leaves V's adjoint in v. GESVDP leaves V itself, and
         * may use a faster method that sets `info` where it is not accurate. */
        struct {
            int64_t n;
            gpublas_matrix a, u, v;
            gpublas_reals values;
        } gesvd;
        /* With right vectors; a is destroyed. For a real type, `values` has all real parts and then all
         * imaginary ones. */
        struct {
            int64_t n;
            gpublas_matrix a, values, vectors;
        } geev;
    };
    gpublas_int64s info;     /* gets 0 on success; ADD has none */
    gpublas_scratch scratch; /* what `step_scratch` asked for, aligned to 256 bytes */
} gpublas_step;

/* `columns` runs of `width` bytes, back to back in pinned memory and `pitch` bytes apart on the device. */
typedef struct {
    void *pinned; /* an address inside the memory given to `pin` */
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
    bool is_exclusive; /* while one process has it open, no other can */
    size_t memory, largest_buffer;
    double flops[GPUBLAS_TYPES]; /* a guess at gemm's rate; 0 where the type lacks full IEEE support */
    int64_t largest_triangle;    /* at least 1 */
    int64_t reserved[8];         /* zeros */
} gpublas_device_info;

/* A CPU plugin's BLAS. */
typedef struct {
    void *handle; /* from dlopen */
    char name[128];
    bool one_caller_at_a_time;
} gpublas_cpu_library;

/* Pinned memory counts as the host's. */
typedef enum { GPUBLAS_HOST_MEMORY = -1, GPUBLAS_ANY_DEVICE = -2 } gpublas_location;

typedef struct gpublas_device gpublas_device;

/* Calls on one device come from any thread, one at a time. Different devices are called concurrently. */
typedef struct {
    int abi; /* GPUBLAS_PLUGIN_ABI */
    /* sizeof(gpublas_plugin_table). Later versions add to the end, and take a function beyond this for NULL.
     */
    size_t size;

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
    /* These three start work and return. Their arguments need not outlive the call. */
    gpublas_status (*upload)(gpublas_device *device, const gpublas_copy *copy, int event);
    gpublas_status (*download)(gpublas_device *device, const gpublas_copy *copy, int event);
    gpublas_status (*run)(gpublas_device *device, const gpublas_op *op, int queue, int event);
    /* Never blocks. Submitted work must progress with no call but this. */
    gpublas_status (*poll)(gpublas_device *device, int queue, int event);
    /* Waits for all queues and forgets their events. Called after a failure. */
    gpublas_status (*finish)(gpublas_device *device);

    /* The rest may be NULL. */

    /* Called before all else in a helper process, whose environment and threads are the plugin's to arrange.
     */
    void (*prepare_process)(void);

    /* Makes the page-aligned memory that all transfers pass through fast to reach. Called once for a device.
     */
    gpublas_status (*pin)(gpublas_device *device, void *address, size_t bytes);

    /* Whether the listed device of this index runs a routine beyond the three that all do. */
    bool (*supports)(int index, gpublas_routine routine, gpublas_type type);

    /* The bytes of scratch memory that a gemm needs. */
    gpublas_status (*gemm_scratch)(gpublas_device *device, const gpublas_op *op, size_t *bytes);

    /* The same for a step, and `run` for steps. */
    gpublas_status (*step_scratch)(gpublas_device *device, const gpublas_step *step, size_t *bytes);
    gpublas_status (*run_step)(gpublas_device *device, const gpublas_step *step, int queue, int event);

    /* The index of the device that holds an address of the program's, or a gpublas_location. */
    int (*locate)(const void *address);
    /* Waits for the work that the program has queued on its default stream. Gives GPUBLAS_LOST if the program
     * has destroyed the driver's state. */
    gpublas_status (*await_program)(gpublas_device *device);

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
