#include "backends/choice.h"

#include "backends/device.h"
#include "backends/plugins.h"
#include "base/profile.h"
#include "base/rank.h"

#include <string.h>

/* Ranks are not dealt a GPU that is this much slower than the best, as an integrated one is. */
static const double SLOWEST_SHARE = 0.25;

static struct listed_device describe(const struct backend *backend, int index, gpublas_device_info info) {
    struct listed_device device = {.info = info};
    struct profile_name section = device_profile_section(backend, &info);
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++) {
        if (!(info.flops[type] > 0))
            continue;
        device.info.flops[type] =
            1e6 * profile_number(section.text, profile_key(type, "mflops").text, info.flops[type] / 1e6);
        device.operations[type] = OPERATION(GEMM) | OPERATION(TRSM) | OPERATION(DOT);
        for (gpublas_routine routine = 0; routine < GPUBLAS_ROUTINES && backend->plugin->supports; routine++)
            device.operations[type] |= (operation_set)backend->plugin->supports(index, routine, type)
                                       << routine;
    }
    return device;
}

static double speed(const struct listed_device *device) {
    return max_real(device->info.flops[GPUBLAS_S], device->info.flops[GPUBLAS_D]);
}

static bool is_usable_gpu(const struct listed_device *device) {
    return device->info.is_gpu && speed(device) > 0;
}

/* Every GPU, or one of them for an MPI rank. Where there is no GPU, one other device. */
static void choose_by_default(struct listing *listing) {
    int rank = local_rank().index;
    double best = 0;
    for (int i = 0; i < listing->count; i++)
        best = is_usable_gpu(&listing->devices[i]) ? max_real(best, speed(&listing->devices[i])) : best;
    for (int i = 0; i < listing->count; i++)
        if (best == 0 || (is_usable_gpu(&listing->devices[i]) &&
                          (rank == NO_RANK || speed(&listing->devices[i]) >= SLOWEST_SHARE * best)))
            listing->chosen[listing->chosen_count++] = i;
    if (rank != NO_RANK && listing->chosen_count)
        listing->chosen[0] = listing->chosen[rank % listing->chosen_count];
    if (rank != NO_RANK || best == 0)
        listing->chosen_count = 1;
}

static bool accept_choice(struct backend *backend, bool gpus_only, const struct listing *listing) {
    for (int i = 0; i < listing->chosen_count; i++) {
        int index = listing->chosen[i], last = listing->count - 1;
        if (index > last && !gpus_only)
            backend_give_up(backend, "GPUBLAS_DEVICE names device %d, but the last is %d", index, last);
        else if (index > last && listing->devices[0].info.is_gpu)
            log_warning("not using %s: GPUBLAS_DEVICE names device %d, but the last is %d", backend->name,
                        index, last);
        if (index > last || (gpus_only && !is_usable_gpu(&listing->devices[index])))
            return false;
    }
    return true;
}

bool backend_list(struct backend *backend, bool gpus_only, struct listing *listing) {
    gpublas_device_info infos[MOST_DEVICES] = {0};
    *listing = (struct listing){.is_cpu_library = backend->plugin->open_library};
    memcpy(listing->backend, backend->name, sizeof listing->backend);
    if (listing->is_cpu_library)
        return !gpus_only;
    gpublas_status status = backend->plugin->list(gpus_only, infos, MOST_DEVICES, &listing->count);
    if (status != GPUBLAS_OK || listing->count == 0) {
        listing->count = 0;
        if (!gpus_only)
            backend_give_up(backend, "%s", status == GPUBLAS_OK ? "no device" : backend->plugin->error());
        return false;
    }
    for (int i = 0; i < listing->count; i++)
        listing->devices[i] = describe(backend, i, infos[i]);
    listing->chosen_count = options()->device_count;
    memcpy(listing->chosen, options()->devices, sizeof listing->chosen);
    if (!listing->chosen_count)
        choose_by_default(listing);
    return accept_choice(backend, gpus_only, listing);
}

void backend_adopt_listing(struct backend *backend, struct device_list *list, const struct listing *listing) {
    static struct lock lock;
    HOLD(&lock);
    if (list->count)
        return;
    for (int i = 0; i < listing->chosen_count; i++)
        list->devices[i] = (struct device){
            .backend = backend, .index = listing->chosen[i], .listed = listing->devices[listing->chosen[i]]};
    list->count = listing->chosen_count;
}

int listing_best_device(const struct listing *listing, gpublas_type type, operation_set operations) {
    int best = BEST_DEVICE;
    for (int i = 0; i < listing->chosen_count; i++) {
        const struct listed_device *device = &listing->devices[listing->chosen[i]];
        if (listed_device_runs(device, type, operations) &&
            (best == BEST_DEVICE || device->info.flops[type] > listing->devices[best].info.flops[type]))
            best = listing->chosen[i];
    }
    return best;
}
