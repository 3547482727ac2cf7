#include "route/devices.h"

#include "backends/start.h"
#include "base/process.h"
#include "base/wait.h"
#include "route/cost.h"

#include <string.h>

/* A further device must promise this share of the time without it, or less. */
static const double WORTH_A_DEVICE = 0.9;

static double rate_of(const struct device *device, gpublas_type type) {
    return device->listed.info.flops[type];
}

static double guess_for(struct device *const *devices, int count, const struct work *work) {
    double rate = 0;
    for (int i = 0; i < count; i++)
        rate += rate_of(devices[i], work->type);
    return cost_on_devices(work, rate, (int)max_int(count, 1));
}

static bool avoids_exclusive(const struct wish *wish) {
    return !wish->named && process_has_gpu_runtime();
}

/* Those that are open or may yet be, fastest first. Notes in the offer why the others are not. */
static struct device_set candidates(const struct wish *wish, struct offer *offer) {
    struct device_set set = {0};
    struct device_list *list = &offer->backend->served;
    gpublas_type type = wish->demand->work.type;
    offer->availability = LACKS_ROUTINE;
    for (struct device *device = list->devices; device < list->devices + list->count; device++) {
        if (!listed_device_runs(&device->listed, type, wish->demand->operations))
            continue;
        struct progress progress = device_look(device, wish->since);
        if (device->listed.info.is_exclusive && avoids_exclusive(wish))
            progress.availability = LEFT_TO_PROGRAM;
        offer->started_at =
            max_real(offer->started_at, progress.availability == STARTING ? progress.started_at : 0);
        if (progress.availability != AVAILABLE && progress.availability != NOT_STARTED &&
            progress.availability != STARTING) {
            offer->availability = progress.availability;
            continue;
        }
        int place = set.count++;
        for (; place > 0 && rate_of(set.devices[place - 1], type) < rate_of(device, type); place--)
            set.devices[place] = set.devices[place - 1];
        set.devices[place] = device;
    }
    return set;
}

static int best_count(const struct device_set *set, const struct work *work) {
    int best = 1;
    for (int count = 2; count <= set->count && work->splits; count++)
        if (guess_for(set->devices, count, work) < WORTH_A_DEVICE * guess_for(set->devices, best, work))
            best = count;
    return best;
}

/* Calls from several threads spread over devices. One that is closed is worth starting if all others are
 * busy. */
static void choose_one(const struct wish *wish, const struct device_set *set, struct offer *offer) {
    struct device *best = set->devices[0], *spare = NULL;
    double least = 0;
    for (int i = 0; i < set->count && best->state == DEVICE_OPEN; i++) {
        struct device *device = set->devices[i];
        double seconds =
            1e-6 * (double)device->booked_microseconds + guess_for(&device, 1, &wish->demand->work);
        if (wish->is_repeatable && (strcmp(device->listed.info.name, best->listed.info.name) != 0))
            continue;
        if (device->state != DEVICE_OPEN && !spare)
            spare = device;
        else if (device->state == DEVICE_OPEN && (i == 0 || seconds < least))
            best = device, least = seconds;
    }
    *(best->state == DEVICE_OPEN ? &offer->open : &offer->closed) = (struct device_set){{best}, 1};
    if (spare && best->booked_microseconds > 0)
        offer->closed = (struct device_set){{spare}, 1};
}

struct offer devices_offer(const struct wish *wish) {
    struct progress search = search_look(wish->named, wish->since);
    struct offer offer = {search.availability, wish->named ? wish->named : search_for(NULL)->found,
                          .started_at = search.started_at};
    if (search.availability != AVAILABLE)
        return offer;
    struct device_set set = candidates(wish, &offer);
    if (set.count < 1)
        return offer;
    int count = best_count(&set, &wish->demand->work);
    if (count == 1)
        choose_one(wish, &set, &offer);
    for (int i = 0; i < min_int(count, set.count) && count > 1; i++) {
        struct device_set *part = set.devices[i]->state == DEVICE_OPEN ? &offer.open : &offer.closed;
        part->devices[part->count++] = set.devices[i];
    }
    bool is_starting = offer.closed.count && offer.closed.devices[0]->state == DEVICE_STARTING;
    offer.availability = offer.open.count ? AVAILABLE : is_starting ? STARTING : NOT_STARTED;
    return offer;
}

struct offer devices_start(const struct wish *wish, double seconds) {
    struct order order = {.type = wish->demand->work.type,
                          .operations = wish->demand->operations,
                          .warms_up = seconds == 0,
                          .avoids_exclusive = avoids_exclusive(wish)};
    double since = now();
    for (struct offer offer = devices_offer(wish);;) {
        if (offer.availability == NOT_STARTED && !offer.closed.count)
            search_start(wish->named, order);
        for (int i = 0; i < offer.closed.count; i++)
            device_start(offer.closed.devices[i], order);
        offer = devices_offer(wish);
        if (now() - since >= seconds ||
            (offer.availability != NOT_STARTED && offer.availability != STARTING && !offer.closed.count))
            return offer;
        wait_a_moment(since);
    }
}

bool devices_may_have_solver(void) {
    const struct search *search = search_for(NULL);
    for (double since = now(); search->has_solver == ANSWER_UNKNOWN; wait_a_moment(since)) {
        enum availability availability = search_look(NULL, since).availability;
        if (availability == NOT_STARTED)
            search_start(NULL, (struct order){.type = GPUBLAS_D,
                                              .operations = OPERATION(ADD),
                                              .warms_up = true,
                                              .avoids_exclusive = process_has_gpu_runtime()});
        else if (availability != STARTING)
            break;
    }
    return search->has_solver == ANSWER_YES;
}

double offer_guess(const struct offer *offer, const struct work *work) {
    const struct device_set *set = offer->open.count ? &offer->open : &offer->closed;
    return guess_for(set->devices, set->count, work);
}

double device_set_backlog(const struct device_set *set) {
    int64_t longest = 0;
    for (int i = 0; i < set->count; i++)
        longest = max_int(longest, set->devices[i]->booked_microseconds);
    return 1e-6 * (double)longest;
}

void device_set_book(const struct device_set *set, double seconds) {
    for (int i = 0; i < set->count; i++)
        set->devices[i]->booked_microseconds += (int64_t)(1e6 * seconds);
}
