#include "remote/proxy.h"

#include "base/wait.h"
#include "remote/helper.h"

#include <string.h>

/* Looking at the helper's health takes two system calls. */
static const double SECONDS_BETWEEN_LOOKS = 2e-3;

static _Thread_local const char *last_error = "";

static const char *error(void) {
    return last_error;
}

static struct helper *helper_of(gpublas_device *device) {
    return (struct helper *)device;
}

/* A helper that has died turns work that is pending into a loss. */
static gpublas_status interpret(struct helper *helper, gpublas_status status) {
    if (status == GPUBLAS_OK)
        return status;
    if (status != GPUBLAS_PENDING)
        memcpy(helper->cause, helper->channel->cause, sizeof helper->cause - 1);
    else if ((helper->has_failed || now() - helper->checked_at > SECONDS_BETWEEN_LOOKS) &&
             !helper_is_alive(helper))
        status = GPUBLAS_LOST;
    last_error = helper->cause;
    return status;
}

static void post(struct helper *helper, const struct request *request) {
    struct channel *channel = helper->channel;
    channel->requests[channel->posted % REQUESTS] = *request;
    channel->posted++;
    helper_wake(helper);
}

static gpublas_status submit(gpublas_device *device, const struct request *request) {
    helper_of(device)->channel->events[request->queue][request->event] = GPUBLAS_PENDING;
    post(helper_of(device), request);
    return GPUBLAS_OK;
}

static struct reply ask(gpublas_device *device, const struct request *request) {
    struct helper *helper = helper_of(device);
    const struct channel *channel = helper->channel;
    post(helper, request);
    for (double since = now(); channel->served != channel->posted; wait_a_moment(since))
        if (interpret(helper, GPUBLAS_PENDING) == GPUBLAS_LOST)
            return (struct reply){.status = GPUBLAS_LOST};
    interpret(helper, channel->reply.status);
    return channel->reply;
}

static gpublas_status allocate(gpublas_device *device, size_t bytes, void **memory) {
    struct reply reply = ask(device, &(struct request){REQUEST_ALLOCATE, .bytes = bytes});
    *memory = reply.memory;
    return reply.status;
}

static void release(gpublas_device *device, void *memory) {
    ask(device, &(struct request){REQUEST_RELEASE, .memory = memory});
}

static gpublas_status transfer(gpublas_device *device, const gpublas_copy *copy, int queue, int event) {
    struct request request = {REQUEST_COPY, queue, event, .copy = *copy};
    request.copy.pinned = (void *)((char *)copy->pinned - helper_ring(helper_of(device)));
    return submit(device, &request);
}

static gpublas_status upload(gpublas_device *device, const gpublas_copy *copy, int event) {
    return transfer(device, copy, GPUBLAS_UPLOADS, event);
}

static gpublas_status download(gpublas_device *device, const gpublas_copy *copy, int event) {
    return transfer(device, copy, GPUBLAS_DOWNLOADS, event);
}

static gpublas_status run(gpublas_device *device, const gpublas_op *op, int queue, int event) {
    return submit(device, &(struct request){REQUEST_RUN, queue, event, .op = *op});
}

static gpublas_status run_step(gpublas_device *device, const gpublas_step *step, int queue, int event) {
    return submit(device, &(struct request){REQUEST_RUN_STEP, queue, event, .step = *step});
}

static gpublas_status poll_event(gpublas_device *device, int queue, int event) {
    return interpret(helper_of(device), helper_of(device)->channel->events[queue][event]);
}

static gpublas_status finish(gpublas_device *device) {
    return ask(device, &(struct request){.kind = REQUEST_FINISH}).status;
}

static gpublas_status gemm_scratch(gpublas_device *device, const gpublas_op *op, size_t *bytes) {
    struct reply reply = helper_of(device)->channel->gemm_needs_scratch
                             ? ask(device, &(struct request){REQUEST_GEMM_SCRATCH, .op = *op})
                             : (struct reply){0};
    *bytes = reply.bytes;
    return reply.status;
}

static gpublas_status step_scratch(gpublas_device *device, const gpublas_step *step, size_t *bytes) {
    struct reply reply = ask(device, &(struct request){REQUEST_STEP_SCRATCH, .step = *step});
    *bytes = reply.bytes;
    return reply.status;
}

const gpublas_plugin_table helper_proxy = {.error = error,
                                           .allocate = allocate,
                                           .release = release,
                                           .upload = upload,
                                           .download = download,
                                           .run = run,
                                           .poll = poll_event,
                                           .finish = finish,
                                           .gemm_scratch = gemm_scratch,
                                           .step_scratch = step_scratch,
                                           .run_step = run_step};
