/* What a test can see of the test device, and do to it.
 *
 * It also reads these variables:
 *   TEST_DEVICE_GFLOPS     the speed that each device claims, as in 10,30; one device of 10000 by default
 *   TEST_DEVICE_NAME       the name of them all
 *   TEST_DEVICE_IS_CPU     if set, they do not claim to be GPUs */
#ifndef TESTS_DEVICE_CONTROL_H
#define TESTS_DEVICE_CONTROL_H

#include <gpublas/plugin.h>
#include <stdatomic.h>

enum { MOST_TEST_DEVICES = 4 };

/* A WAIT is a poll that finds its work finished. */
enum action { LIST, OPEN, PIN, CHECK, WORKSPACE, ALLOCATE, UPLOAD, RUN, WAIT, DOWNLOAD, AWAIT, ACTIONS };
#define ANY_ACTION ((1U << ACTIONS) - 1)

struct device_control {
    /* The `countdown`-th action in the mask `failing` fails with `status`. A failed wait spoils its output.
     */
    atomic_uint failing;
    atomic_int countdown, status;
    /* An action in this mask blocks, and sets `is_held`, until its bit is cleared. */
    atomic_uint held;
    atomic_bool is_held;
    _Atomic int64_t memory_left; /* if not 0, allocations fail beyond this many live bytes */

    _Atomic int64_t actions[ACTIONS], failures;
    _Atomic int64_t live_buffers, live_bytes, peak_bytes, pinned_bytes, bytes_up, bytes_down;
};

struct test_device {
    struct device_control devices[MOST_TEST_DEVICES];
    atomic_bool is_prompt; /* work is not delayed */

    /* Memory of the program's on a device, at an address that the host cannot touch. The copy into it counts
     * as unfinished until `await_program`. */
    void *(*place)(int device, const void *data, size_t bytes);
    /* Copies it back and frees it. */
    void (*take_back)(void *address, void *data);
};

__attribute__((visibility("default"))) extern struct test_device test_device;

#endif
