#include "serve.h"

#include "base/profile.h"
#include "base/wait.h"

#include <sched.h>
#include <stdio.h>

/* A notebook that is left open must not hold a shared GPU. The profile can change the first. */
static const double IDLE_SECONDS_TO_FREE = 5, LEAVING_AFTER_FREEING = 36;

enum { MOST_ALLOCATIONS = 256 };

struct server {
    struct channel *channel;
    const gpublas_plugin_table *plugin;
    gpublas_device *device;
    char *ring;
    /* The events of each queue that the plugin has yet to complete, oldest first. */
    struct {
        int events[GPUBLAS_EVENTS];
        unsigned first, end;
    } pending[GPUBLAS_QUEUES];
    gpublas_status failure; /* fails all work until the program asks to finish */
    void *allocations[MOST_ALLOCATIONS];
    int allocation_count;
};

static gpublas_status noted(const struct server *server, gpublas_status status) {
    if (status != GPUBLAS_OK)
        snprintf(server->channel->cause, sizeof server->channel->cause, "%s", server->plugin->error());
    return status;
}

static void fail_pending(struct server *server, gpublas_status status) {
    server->failure = status;
    for (int queue = 0; queue < GPUBLAS_QUEUES; queue++)
        for (unsigned *first = &server->pending[queue].first; *first != server->pending[queue].end; ++*first)
            server->channel->events[queue][server->pending[queue].events[*first % GPUBLAS_EVENTS]] = status;
}

static gpublas_status start(const struct server *server, const struct request *request) {
    const gpublas_plugin_table *plugin = server->plugin;
    if (request->kind == REQUEST_RUN)
        return plugin->run(server->device, &request->op, request->queue, request->event);
    if (request->kind == REQUEST_RUN_STEP)
        return plugin->run_step(server->device, &request->step, request->queue, request->event);
    gpublas_copy copy = request->copy;
    copy.pinned = server->ring + (uintptr_t)copy.pinned;
    return (request->queue == GPUBLAS_UPLOADS ? plugin->upload : plugin->download)(server->device, &copy,
                                                                                   request->event);
}

static void submit(struct server *server, const struct request *request) {
    gpublas_status status = server->failure ? server->failure : noted(server, start(server, request));
    server->pending[request->queue].events[server->pending[request->queue].end++ % GPUBLAS_EVENTS] =
        request->event;
    if (status != GPUBLAS_OK)
        fail_pending(server, status);
}

static gpublas_status allocate(struct server *server, size_t bytes, void **memory) {
    gpublas_status status = server->allocation_count == MOST_ALLOCATIONS
                                ? GPUBLAS_NO_MEMORY
                                : server->plugin->allocate(server->device, bytes, memory);
    if (status == GPUBLAS_OK)
        server->allocations[server->allocation_count++] = *memory;
    return status;
}

static void release(struct server *server, void *memory) {
    server->plugin->release(server->device, memory);
    for (int i = server->allocation_count; i-- > 0;)
        if (server->allocations[i] == memory)
            server->allocations[i] = server->allocations[--server->allocation_count];
}

static void carry_out(struct server *server, const struct request *request) {
    struct reply *reply = &server->channel->reply;
    switch (request->kind) {
    case REQUEST_COPY:
    case REQUEST_RUN:
    case REQUEST_RUN_STEP:
        submit(server, request);
        break;
    case REQUEST_ALLOCATE:
        reply->status = noted(server, allocate(server, request->bytes, &reply->memory));
        break;
    case REQUEST_RELEASE:
        release(server, request->memory);
        reply->status = GPUBLAS_OK;
        break;
    case REQUEST_GEMM_SCRATCH:
        reply->status =
            noted(server, server->plugin->gemm_scratch(server->device, &request->op, &reply->bytes));
        break;
    case REQUEST_STEP_SCRATCH:
        reply->status =
            noted(server, server->plugin->step_scratch(server->device, &request->step, &reply->bytes));
        break;
    case REQUEST_FINISH:
        fail_pending(server, GPUBLAS_OK);
        reply->status = noted(server, server->plugin->finish(server->device));
        break;
    }
}

/* Returns whether any work is still pending. */
static bool poll_queues(struct server *server) {
    bool is_pending = false;
    for (int queue = 0; queue < GPUBLAS_QUEUES; queue++)
        for (unsigned *first = &server->pending[queue].first; *first != server->pending[queue].end;) {
            int event = server->pending[queue].events[*first % GPUBLAS_EVENTS];
            gpublas_status status = server->plugin->poll(server->device, queue, event);
            is_pending |= status == GPUBLAS_PENDING;
            if (status == GPUBLAS_PENDING)
                break;
            server->channel->progress++;
            if (noted(server, status) != GPUBLAS_OK)
                fail_pending(server, status);
            else {
                server->channel->events[queue][event] = GPUBLAS_OK;
                ++*first;
            }
        }
    return is_pending;
}

static void sleep_until_rung(struct channel *channel, unsigned uses, double seconds) {
    unsigned doorbell = channel->doorbell;
    channel->sleeps = true;
    if (channel->posted == channel->served && channel->uses == uses)
        wait_while_equal(&channel->doorbell, doorbell, seconds);
    channel->sleeps = false;
}

static bool take_turn(struct channel *channel, enum helper_use purpose) {
    enum helper_use unused = HELPER_UNUSED;
    return atomic_compare_exchange_strong(&channel->use, &unused, purpose);
}

static void free_memory(struct server *server) {
    if (!server->allocation_count || !take_turn(server->channel, HELPER_TIDYING))
        return;
    while (server->allocation_count)
        release(server, server->allocations[0]);
    server->channel->memory_frees++;
    server->channel->use = HELPER_UNUSED;
}

void serve(struct channel *channel, struct device *device) {
    static struct server server;
    server = (struct server){
        .channel = channel, .plugin = device->plugin, .device = device->handle, .ring = device->ring};
    double to_free = 1e-3 * profile_number("host", "device_idle_ms", 1e3 * IDLE_SECONDS_TO_FREE),
           idle_since = now();
    for (unsigned seen = 0;;) {
        if (channel->served != channel->posted) {
            carry_out(&server, &channel->requests[channel->served % REQUESTS]);
            channel->progress++;
            channel->served++;
        }
        bool is_pending = poll_queues(&server);
        unsigned uses = channel->uses;
        if (channel->progress + uses != seen) {
            seen = channel->progress + uses;
            idle_since = now();
            continue;
        }
        double idle = now() - idle_since;
        if (idle < SPIN_SECONDS && channel->may_spin)
            sched_yield();
        else if (is_pending)
            sleep_until_rung(channel, uses, wait_nap_seconds(idle_since));
        else if (idle > LEAVING_AFTER_FREEING * to_free && take_turn(channel, HELPER_GONE))
            return;
        else {
            if (idle > to_free)
                free_memory(&server);
            sleep_until_rung(channel, uses, to_free / 4);
        }
    }
}
