/* What a test can see of the test device, and do to it, in whichever processes it runs.
 *
 * It also reads these variables:
 *   TEST_DEVICE_CONTROL    a file that holds a struct test_device
 *   TEST_DEVICE_GFLOPS     the speed that each device claims, as in 10,30; one device of 10000 by default
 *   TEST_DEVICE_NAME       the name of them all
 *   TEST_DEVICE_IS_CPU     if set, they do not claim to be GPUs
 *   TEST_DEVICE_EXCLUSIVE  if set, they claim to admit one process
 *   TEST_DEVICE_NO_STEPS   if set, they run only what every device must
 *   TEST_DEVICE_GARBLES    if set, every gemm gives NaN
 *
 * A breach of gpublas/plugin.h ends the process, and leaves a line in $scratch/breaches. */
#ifndef TESTS_ROBUSTNESS_DEVICE_CONTROL_H
#define TESTS_ROBUSTNESS_DEVICE_CONTROL_H

#include <gpublas/plugin.h>
#include <stdatomic.h>

enum { MOST_TEST_DEVICES = 4 };

/* A WAIT is a poll that finds its work finished. */
enum action { LIST, OPEN, PIN, MEASURE, ALLOCATE, UPLOAD, RUN, WAIT, DOWNLOAD, AWAIT, ACTIONS };
#define ANY_ACTION ((1U << ACTIONS) - 1)

/* In place of a status: what happens to the process. */
enum { KILLED = -1, STOPPED = -2 };

struct device_control {
    /* The `countdown`-th action in the mask `failing` fails with `status`. A failed wait spoils its output.
     */
    atomic_uint failing;
    atomic_int countdown, status;
    /* The first action in this mask blocks, and sets `is_held`, until its bit is cleared. */
    atomic_uint held;
    atomic_bool is_held;
    /* Of the steps and solves, which `results` counts, those from the first of these numbers to the last are
     * quietly wrong: `lie` is added to the diagonal. */
    atomic_int results, first_lie, last_lie;
    double lie;
    _Atomic int64_t memory_left; /* if not 0, allocations fail beyond this many live bytes */
    atomic_int most_opens;       /* if not 0, further processes find no memory */
    atomic_int process;          /* the last that has used it */
    _Atomic int64_t actions[ACTIONS], failures;
    _Atomic int64_t live_buffers, live_bytes, peak_bytes, pinned_bytes, bytes_up, bytes_down;
};

struct test_device {
    struct device_control devices[MOST_TEST_DEVICES];
    atomic_bool is_prompt; /* work is not delayed */
};

/* The plugin exports these two. The first makes memory of the program's on a device, at an address that the
 * host cannot touch; the copy into it counts as unfinished until `await_program`. The second copies back and
 * frees. */
__attribute__((visibility("default"))) void *memory_place(int device, const void *data, size_t bytes);
__attribute__((visibility("default"))) void memory_take_back(void *address, void *data);

#endif
