/* The test device's table: the rules of calling it, the counts, and the failures that tests ask for. */
#include "device.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct test_device *test_device = &(struct test_device){0};

static gpublas_device devices[MOST_TEST_DEVICES];
static _Thread_local const char *last_error = "";
static _Atomic pid_t started_in;

void breach(const char *rule) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/breaches", getenv("scratch"));
    dprintf(open(path, O_WRONLY | O_CREAT | O_APPEND, 0666), "testdevice: a rule was broken: %s\n", rule);
    _exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void share_control(void) {
    const char *path = getenv("TEST_DEVICE_CONTROL");
    if (!path)
        return;
    int file = open(path, O_RDWR);
    test_device = mmap(NULL, sizeof *test_device, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    REQUIRE(test_device != MAP_FAILED, "TEST_DEVICE_CONTROL names a file");
    close(file);
}

static const char *error(void) {
    return last_error;
}

/* Like real drivers, this one does not survive a fork. */
static void enter_driver(void) {
    atomic_compare_exchange_strong(&started_in, &(pid_t){0}, getpid());
    REQUIRE(started_in == getpid(), "a child leaves its parent's driver alone");
}

static gpublas_status attempt(int index, enum action action) {
    struct device_control *control = &test_device->devices[index];
    control->process = started_in;
    if (control->held & 1U << action && !atomic_exchange(&control->is_held, true))
        while (control->held & 1U << action)
            usleep(200);
    int64_t earlier = control->actions[action]++;
    last_error = "the test asked for a failure";
    if (devices[index].lost)
        return GPUBLAS_LOST;
    if (action == OPEN && control->most_opens && earlier >= control->most_opens)
        return GPUBLAS_NO_MEMORY;
    if (!(control->failing & 1U << action) || --control->countdown != 0)
        return GPUBLAS_OK;
    control->failures++;
    if (control->status < 0)
        raise(control->status == KILLED ? SIGKILL : SIGSTOP);
    devices[index].lost = control->status == GPUBLAS_LOST;
    return control->status;
}

static void enter(gpublas_device *device) {
    enter_driver();
    REQUIRE(!atomic_exchange(&device->in_use, true), "calls on one device come one at a time");
}

static gpublas_status begin(gpublas_device *device, enum action action) {
    enter(device);
    return attempt(device->index, action);
}

static gpublas_status leave(gpublas_device *device, gpublas_status status) {
    device->in_use = false;

    return status;
}

static gpublas_status list(bool gpus_only, gpublas_device_info *infos, int capacity, int *count) {
    (void)gpus_only;
    enter_driver();
    const char *speeds = getenv("TEST_DEVICE_GFLOPS"), *name = getenv("TEST_DEVICE_NAME");
    char *rest = (char *)(speeds ? speeds : "10000");
    for (*count = 0; *rest && *count < capacity && *count < MOST_TEST_DEVICES; rest += *rest == ',') {
        double rate = 1e9 * (double)strtol(rest, &rest, 10);
        gpublas_device_info *info = &infos[(*count)++];
        *info = (gpublas_device_info){.is_gpu = !getenv("TEST_DEVICE_IS_CPU"),
                                      .is_exclusive = getenv("TEST_DEVICE_EXCLUSIVE"),
                                      .memory = (size_t)4 << 30,
                                      .largest_buffer = (size_t)1 << 30,
                                      .flops = {rate, rate, rate, rate},
                                      .largest_triangle = LARGEST_TRIANGLE};
        snprintf(info->name, sizeof info->name, "%s", name ? name : "Test device");
    }
    return attempt(0, LIST);
}

static gpublas_status open_device(int index, gpublas_device **opened) {
    gpublas_device *device = &devices[index];
    REQUIRE(!device->control, "a device is opened once");
    device->index = index;
    gpublas_status status = begin(device, OPEN);
    if (status == GPUBLAS_OK) {
        REQUIRE(library_open(), "libopenblas.so.0 is installed");
        device->control = &test_device->devices[index];
        queues_start(device);
        *opened = device;
    }
    return leave(device, status);
}

static gpublas_status allocate(gpublas_device *device, size_t bytes, void **memory) {
    struct device_control *control = device->control;
    gpublas_status status = begin(device, ALLOCATE);
    REQUIRE(bytes > 0 && bytes <= (size_t)1 << 30, "a buffer is within the device's limit");
    if (!status && control->memory_left && control->live_bytes + (int64_t)bytes > control->memory_left) {
        last_error = "out of memory";
        status = GPUBLAS_NO_MEMORY;
    }
    if (status)
        return leave(device, status);
    *memory = memory_create(device->index, bytes, false);
    control->live_buffers++;
    control->live_bytes += (int64_t)bytes;
    if (control->live_bytes > control->peak_bytes)
        control->peak_bytes = control->live_bytes;
    return leave(device, status);
}

static void release(gpublas_device *device, void *memory) {
    enter(device);
    REQUIRE(queues_are_idle(device), "memory is not released under unfinished work");
    device->control->live_bytes -= (int64_t)memory_destroy(memory);
    device->control->live_buffers--;
    leave(device, GPUBLAS_OK);
}

static gpublas_status pin(gpublas_device *device, void *address, size_t bytes) {
    gpublas_status status = begin(device, PIN);
    REQUIRE(!device->pinned && (uintptr_t)address % getpagesize() == 0, "whole pages are pinned, once");
    if (status)
        return leave(device, status);
    device->pinned = address;
    device->control->pinned_bytes = (int64_t)bytes;
    return leave(device, status);
}

static gpublas_status transfer(gpublas_device *device, enum action action, const gpublas_copy *copy,
                               int event) {
    gpublas_status status = begin(device, action);
    bool up = action == UPLOAD;
    int64_t width = (int64_t)copy->width, columns = (int64_t)copy->columns;
    struct access pinned = {copy->pinned, width, width, columns, !up},
                  remote = {NULL, width, (int64_t)copy->pitch, columns, up};
    REQUIRE(width > 0 && columns > 0 && remote.pitch >= width, "a copy's pitch covers its width");
    REQUIRE(columns == 1 || remote.pitch <= INT32_MAX, "a pitch is below 2^31");
    REQUIRE(pinned.start >= device->pinned &&
                pinned.start + width * columns <= device->pinned + device->control->pinned_bytes,
            "copies stay inside pinned memory");
    remote.start = memory_resolve(device->index, copy->memory, (int64_t)copy->offset, &remote);
    if (status)
        return leave(device, status);
    *(up ? &device->control->bytes_up : &device->control->bytes_down) += width * columns;
    queue_submit(device, up ? GPUBLAS_UPLOADS : GPUBLAS_DOWNLOADS,
                 &(struct submission){.action = action,
                                      .accesses = {[A] = up ? pinned : remote, [C] = up ? remote : pinned},
                                      .event = event});
    return leave(device, status);
}

static gpublas_status upload(gpublas_device *device, const gpublas_copy *copy, int event) {
    return transfer(device, UPLOAD, copy, event);
}

static gpublas_status download(gpublas_device *device, const gpublas_copy *copy, int event) {
    return transfer(device, DOWNLOAD, copy, event);
}

static gpublas_status start(gpublas_device *device, const gpublas_op *op, const gpublas_step *step, int queue,
                            int event) {
    gpublas_status status = begin(device, RUN);
    REQUIRE(queue == GPUBLAS_COMPUTE_0 || queue == GPUBLAS_COMPUTE_1, "operations go to compute queues");
    if (status)
        return leave(device, status);
    struct submission submission = op ? operation_describe(device, op) : step_describe(device, step);
    submission.event = event;
    queue_submit(device, queue, &submission);
    return leave(device, status);
}

static gpublas_status run(gpublas_device *device, const gpublas_op *op, int queue, int event) {
    return start(device, op, NULL, queue, event);
}

static gpublas_status run_step(gpublas_device *device, const gpublas_step *step, int queue, int event) {
    return start(device, NULL, step, queue, event);
}

static gpublas_status poll_event(gpublas_device *device, int queue, int event) {
    enter(device);
    const struct submission *finished = queue_poll(device, queue, event);
    gpublas_status status = finished ? attempt(device->index, WAIT) : GPUBLAS_PENDING;
    if (finished && status) {
        queues_finish(device);
        submission_spoil(finished);
    }
    return leave(device, status);
}

static gpublas_status finish(gpublas_device *device) {
    enter(device);
    queues_finish(device);
    return leave(device, device->lost ? GPUBLAS_LOST : GPUBLAS_OK);
}

static bool supports(int index, gpublas_routine routine, gpublas_type type) {
    (void)index, (void)routine, (void)type;
    return !getenv("TEST_DEVICE_NO_STEPS");
}

static gpublas_status await_program(gpublas_device *device) {
    gpublas_status status = begin(device, AWAIT);
    memory_await_program(device->index);
    return leave(device, status);
}

static gpublas_status step_scratch(gpublas_device *device, const gpublas_step *step, size_t *bytes) {
    (void)step;
    *bytes = SCRATCH_BYTES;
    return leave(device, begin(device, MEASURE));
}

const gpublas_plugin_table gpublas_plugin = {.abi = GPUBLAS_PLUGIN_ABI,
                                             .size = sizeof(gpublas_plugin_table),
                                             .error = error,
                                             .list = list,
                                             .open = open_device,
                                             .allocate = allocate,
                                             .release = release,
                                             .pin = pin,
                                             .upload = upload,
                                             .download = download,
                                             .run = run,
                                             .poll = poll_event,
                                             .finish = finish,
                                             .supports = supports,
                                             .locate = memory_locate,
                                             .await_program = await_program,
                                             .step_scratch = step_scratch,
                                             .run_step = run_step};
