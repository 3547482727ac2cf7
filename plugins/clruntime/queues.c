/* Submits copies and operations, and follows their events. */
#include "runtime.h"

static const size_t no_offset[3];

static void forget(cl_event *event) {
    if (*event)
        clReleaseEvent(*event);
    *event = NULL;
}

/* A driver may hold commands back until their queue is flushed, and polling does not flush. */
static gpublas_status start(cl_command_queue queue, gpublas_status enqueued) {
    return enqueued != GPUBLAS_OK ? enqueued : clruntime_check(clFlush(queue), "starting queued work");
}

static gpublas_status transfer(gpublas_device *device, const gpublas_copy *copy, int direction, int event) {
    /* The reading functions differ only in that their pointer is not to const. */
    bool up = direction == GPUBLAS_UPLOADS;
    __typeof__(clEnqueueReadBuffer) *line = up ? (void *)clEnqueueWriteBuffer : (void *)clEnqueueReadBuffer;
    __typeof__(clEnqueueReadBufferRect) *rectangle =
        up ? (void *)clEnqueueWriteBufferRect : (void *)clEnqueueReadBufferRect;
    cl_command_queue queue = device->queues[direction];
    cl_event *done = &device->events[direction][event];
    const size_t origin[3] = {copy->offset}, region[3] = {copy->width, copy->columns, 1};
    cl_int code = copy->pitch == copy->width || copy->columns == 1
                      ? line(queue, copy->memory, CL_FALSE, copy->offset, copy->width * copy->columns,
                             copy->pinned, 0, NULL, done)
                      : rectangle(queue, copy->memory, CL_FALSE, origin, no_offset, region, copy->pitch, 0,
                                  copy->width, 0, copy->pinned, 0, NULL, done);
    return start(queue, clruntime_check(code, up ? "uploading" : "downloading"));
}

gpublas_status clruntime_upload(gpublas_device *device, const gpublas_copy *copy, int event) {
    return transfer(device, copy, GPUBLAS_UPLOADS, event);
}

gpublas_status clruntime_download(gpublas_device *device, const gpublas_copy *copy, int event) {
    return transfer(device, copy, GPUBLAS_DOWNLOADS, event);
}

gpublas_status clruntime_run(gpublas_device *device, const gpublas_op *op, int queue, int event,
                             clruntime_routine *gemm) {
    clruntime_routine *const routines[GPUBLAS_ROUTINES] = {
        [GPUBLAS_GEMM] = gemm,
        [GPUBLAS_TRSM] = clruntime_trsm,
        [GPUBLAS_DOT] = clruntime_dot,
    };
    if (!routines[op->routine])
        return clruntime_fail(GPUBLAS_UNSUPPORTED, "the routine has no OpenCL kernel");
    if (device->traits->info.flops[op->type] == 0)
        return clruntime_fail(GPUBLAS_UNSUPPORTED, "the device lacks IEEE arithmetic in this precision");
    const clruntime_job job = {device, op, queue, &device->events[queue][event]};
    return start(device->queues[queue], routines[op->routine](&job));
}

gpublas_status clruntime_poll(gpublas_device *device, int queue, int event) {
    cl_event *done = &device->events[queue][event];
    if (!*done)
        return GPUBLAS_OK;
    cl_int state;
    cl_int code = clGetEventInfo(*done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (code == CL_SUCCESS && state > CL_COMPLETE)
        return GPUBLAS_PENDING;
    /* A query is no synchronization point. Only a wait makes the work's results visible to other queues and
     * to the host, and it returns at once. */
    if (code == CL_SUCCESS && state == CL_COMPLETE)
        code = clWaitForEvents(1, done);
    forget(done);
    return clruntime_check(code == CL_SUCCESS ? state : code, "running queued work");
}

gpublas_status clruntime_finish(gpublas_device *device) {
    gpublas_status status = GPUBLAS_OK;
    for (int queue = 0; queue < GPUBLAS_QUEUES; queue++) {
        if (clruntime_check(clFinish(device->queues[queue]), "draining a queue") != GPUBLAS_OK)
            status = GPUBLAS_LOST;
        for (int event = 0; event < GPUBLAS_EVENTS; event++)
            forget(&device->events[queue][event]);
    }
    return status;
}
