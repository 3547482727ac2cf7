#include "backends/start.h"

#include "backends/choice.h"
#include "backends/device.h"
#include "backends/plugins.h"

#include <string.h>

static struct search automatic;

/* A child starts helpers of its own. It cannot use a driver that its parent has started in process. */
static void forget_helpers(void) {
    helper_forget(&automatic.helper);
    for (int b = 0; b < backends_known(); b++) {
        struct backend *backend = backend_at(b);
        helper_forget(&backend->search.helper);
        for (struct device *device = backend->served.devices;
             device < backend->served.devices + backend->served.count; device++) {
            helper_forget(&device->helper);
            device_disconnect(device);
            device->booked_microseconds = 0;
        }
        for (int i = 0; i < backend->local.count; i++)
            backend->local.devices[i].state = DEVICE_RETIRED;
    }
}

static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, forget_helpers);
}

/* Only once the folders have been searched, so that a child does not finish that search half way. */
static void prepare_for_fork(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    backend_at(0);
    pthread_once(&once, watch_for_forks);
}

static struct progress progress_of(const struct helper *helper, const struct attempts *attempts,
                                   double since) {
    if (helper->channel)
        return (struct progress){STARTING, helper->started_at};
    bool rests = attempts->ended_at >= since || since < attempts->next_at;
    return (struct progress){rests ? attempts->last : NOT_STARTED, 0};
}

struct search *search_for(struct backend *named) {
    return named ? &named->search : &automatic;
}

static void end_search(struct backend *named, const char *cause) {
    if (named)
        backend_give_up(named, "%s", cause);
    search_for(named)->found_none = true;
}

static void fail_search(struct backend *named) {
    struct search *search = search_for(named);
    helper_stop(&search->helper);
    log_warning("%s: %s; calls stay on the host", named ? named->name : "auto", search->helper.cause);
    if (attempts_note(&search->attempts, HAS_FAILED))
        return;
    end_search(named, search->helper.cause);
    if (named)
        named->cause_was_told = true;
}

/* The helper goes on to serve the device that it has chosen. */
static void hand_over(struct helper *helper, struct backend *backend) {
    for (struct device *device = backend->served.devices;
         device < backend->served.devices + backend->served.count; device++) {
        struct hold hold;
        if (!helper->channel || device->index != helper->channel->device || !lock_try(&hold, &device->lock))
            continue;
        if (device->state == DEVICE_CLOSED) {
            device->helper = *helper;
            helper->channel = NULL;
            device->state = DEVICE_STARTING;
        }
        lock_release(&hold);
    }
}

static void follow_search(struct backend *named) {
    struct search *search = search_for(named);
    const struct channel *channel = search->helper.channel;
    bool is_alive = helper_is_alive(&search->helper), is_searching = channel->stage == HELPER_SEARCHING;
    search->has_solver = channel->has_solver;
    if (is_searching) {
        if (!is_alive)
            fail_search(named);
        return;
    }
    struct backend *backend = backend_named(channel->listing.backend);
    if (channel->stage != HELPER_OPENING)
        helper_print_warnings(&search->helper);
    if (backend) {
        backend->is_cpu_library = channel->listing.is_cpu_library;
        backend_adopt_listing(backend, &backend->served, &channel->listing);
        hand_over(&search->helper, backend);
        search->found = backend;
    } else
        end_search(named, channel->cause);
    helper_stop(&search->helper);
}

struct progress search_look(struct backend *named, double since) {
    struct search *search = search_for(named);
    if (search->found || (named && (named->served.count || named->is_cpu_library)))
        return (struct progress){.availability = AVAILABLE};
    HOLD(&search->lock);
    if (search->helper.channel)
        follow_search(named);
    if (search->found || search->found_none)
        return (struct progress){.availability = search->found ? AVAILABLE : named ? CANNOT_RUN : NO_GPU};
    return progress_of(&search->helper, &search->attempts, since);
}

void search_start(struct backend *named, struct order order) {
    struct search *search = search_for(named);
    prepare_for_fork();
    HOLD(&search->lock);
    if (search->helper.channel || search->found || search->found_none)
        return;
    if (named)
        memcpy(order.backend, named->name, sizeof order.backend);
    order.device = BEST_DEVICE;
    if (!helper_start(&search->helper, plugins_home(), &order))
        fail_search(named);
}

static void follow_start(struct device *device) {
    bool is_alive = helper_is_alive(&device->helper);
    const struct channel *channel = device->helper.channel;
    enum helper_stage stage = channel->stage;
    if (stage == HELPER_READY || stage == HELPER_REFUSED)
        helper_print_warnings(&device->helper);
    if (stage == HELPER_READY)
        device_connect(device);
    else if (stage == HELPER_REFUSED && channel->refusal == GPUBLAS_NO_MEMORY) {
        device_report_failure(device, GPUBLAS_NO_MEMORY, channel->cause);
        attempts_note(&device->attempts, LACKS_MEMORY);
        device_disconnect(device);
    } else if (stage == HELPER_REFUSED || !is_alive)
        device_report_failure(device, GPUBLAS_LOST,
                              stage == HELPER_REFUSED ? channel->cause : device->helper.cause);
}

static void follow_open_device(struct device *device) {
    device->helper.channel->uses++;
    bool is_alive = helper_is_alive(&device->helper);
    if (device->helper.channel->use == HELPER_GONE)
        device_disconnect(device);
    else if (!is_alive)
        device_report_failure(device, GPUBLAS_LOST, device->helper.cause);
}

struct progress device_look(struct device *device, double since) {
    struct hold hold;
    /* A call that holds an open device would notice a failure itself. */
    for (; !lock_try(&hold, &device->lock); sched_yield())
        if (device->state == DEVICE_OPEN)
            return (struct progress){.availability = AVAILABLE};
    if (device->state == DEVICE_STARTING)
        follow_start(device);
    else if (device->state == DEVICE_OPEN)
        follow_open_device(device);
    struct progress progress = progress_of(&device->helper, &device->attempts, since);
    if (device->state == DEVICE_OPEN || device->state == DEVICE_RETIRED)
        progress.availability = device->state == DEVICE_OPEN ? AVAILABLE : HAS_FAILED;
    lock_release(&hold);
    return progress;
}

void device_start(struct device *device, struct order order) {
    struct hold hold;
    if (!lock_try(&hold, &device->lock))
        return;
    memcpy(order.backend, device->backend->name, sizeof order.backend);
    order.device = device->index;
    if (device->state == DEVICE_CLOSED && helper_start(&device->helper, plugins_home(), &order))
        device->state = DEVICE_STARTING;
    else if (device->state == DEVICE_CLOSED)
        device_report_failure(device, GPUBLAS_LOST, device->helper.cause);
    lock_release(&hold);
}

void backends_leave_exclusive_devices(void) {
    struct backend *backend = automatic.found;
    for (int i = 0; backend && i < backend->served.count; i++) {
        struct device *device = &backend->served.devices[i];
        struct hold hold;
        if (!device->listed.info.is_exclusive || !lock_try(&hold, &device->lock))
            continue;
        device_disconnect(device);
        lock_release(&hold);
    }
}

struct device *device_for_location(struct backend *backend, int location) {
    struct listing listing;
    prepare_for_fork();
    if (!backend->local.count && backend_list(backend, false, &listing))
        backend_adopt_listing(backend, &backend->local, &listing);
    for (struct device *device = backend->local.devices;
         device < backend->local.devices + backend->local.count; device++) {
        if (location != GPUBLAS_ANY_DEVICE && location != device->index)
            continue;
        HOLD(&device->lock);
        if (device->state == DEVICE_CLOSED && device_open(device, NULL) != GPUBLAS_OK)
            log_warning("%s on %s: %s", backend->name, device->listed.info.name, backend->plugin->error());
        if (device->state == DEVICE_OPEN)
            return device;
    }
    return NULL;
}
