#include "backends/start.h"

#include "backends/device.h"
#include "backends/plugins.h"
#include "base/process.h"
#include "base/profile.h"
#include "base/share.h"
#include "base/team.h"
#include "base/util.h"
#include "call/op.h"
#include "call/signature.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static struct start_request under_way;
static _Atomic double starting_since;
static struct backend *_Atomic automatic;
static atomic_bool ever_started, found_no_gpu, lost_to_fork;

static void forget_start(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    finished = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    starting_since = 0;
    lost_to_fork = ever_started;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, forget_start);
}

double backend_starting_since(void) {
    return starting_since;
}

struct backend *backend_automatic(void) {
    return automatic;
}

bool backend_found_no_gpu(void) {
    return found_no_gpu;
}

bool backend_lost_to_fork(void) {
    return lost_to_fork;
}

/* By default every GPU, or one of them for an MPI rank; other devices only where there is no GPU. */
static int default_indices(const gpublas_device_info *listed, int count, int *indices) {
    int gpus = 0;
    for (; gpus < count && listed[gpus].is_gpu; gpus++)
        indices[gpus] = gpus;
    bool is_rank = share()->local_rank != NO_RANK;
    indices[0] = is_rank ? share()->local_rank % (gpus ? gpus : count) : 0;
    return is_rank || !gpus ? 1 : gpus;
}

static void describe_device(struct backend *backend, struct device *device, int index,
                            gpublas_device_info info) {
    struct profile_name section = device_profile_section(backend, &info);
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
        if (info.flops[type] > 0)
            info.flops[type] =
                1e6 * profile_number(section.text, profile_key(type, "mflops").text, info.flops[type] / 1e6);
    *device =
        (struct device){.backend = backend, .index = index, .info = info, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* With `gpus_only`, finding none says nothing about the backend's use by name. */
static bool choose_devices(struct backend *backend, bool gpus_only) {
    const gpublas_plugin_table *plugin = backend->plugin;
    gpublas_device_info listed[MOST_DEVICES];
    int count = 0, by_default[MOST_DEVICES] = {0};
    gpublas_status status = plugin->list(gpus_only, listed, MOST_DEVICES, &count);
    process_guard_exit();
    if (status != GPUBLAS_OK || count == 0) {
        if (!gpus_only)
            backend_give_up(backend, "%s", status == GPUBLAS_OK ? "no device" : plugin->error());
        return false;
    }
    const struct options *given = options();
    int chosen = given->device_count;
    const int *indices = chosen ? given->devices : by_default;
    if (!chosen)
        chosen = default_indices(listed, count, by_default);
    for (int i = 0; i < chosen; i++) {
        if (indices[i] >= count && !gpus_only)
            backend_give_up(backend, "GPUBLAS_DEVICE names device %d, but the last is %d", indices[i],
                            count - 1);
        else if (indices[i] >= count && listed[0].is_gpu)
            log_warning("not using %s: GPUBLAS_DEVICE names device %d, but the last is %d", backend->name,
                        indices[i], count - 1);
        if (indices[i] >= count || (gpus_only && !listed[indices[i]].is_gpu))
            return false;
        describe_device(backend, &backend->devices[i], indices[i], listed[indices[i]]);
    }
    backend->device_count = chosen;
    return true;
}

bool backend_choose_devices(struct backend *backend) {
    return backend->device_count || (!backend->unavailable && choose_devices(backend, false));
}

static bool has_gpus(struct backend *backend) {
    if (!backend_load(backend) || !backend->plugin->list || backend->unavailable)
        return false;
    bool found = backend->device_count || choose_devices(backend, true);
    for (int i = 0; i < backend->device_count; i++)
        found &= backend->devices[i].info.is_gpu;
    return found;
}

/* Drivers load their kernels at first use. What this computes is garbage, and a failure shows again later. */
static void warm_up(struct device *device, const struct start_request *request) {
    enum { ORDER = 128 };
    const gpublas_plugin_table *plugin = device_plugin(device);
    if (device->info.flops[request->type] == 0 || device_reserve(device, MIB) != GPUBLAS_OK)
        return;
    gpublas_op op = op_scratch_gemm(request->type, ORDER, device->arena);
    plugin->run(device->handle, &op, GPUBLAS_COMPUTE_0, 0);
    plugin->finish(device->handle);
    size_t bytes;
    op.routine = GPUBLAS_GETRF;
    if (routine_is_lapack(request->routine) && plugin->workspace)
        plugin->workspace(device->handle, &op, &bytes);
}

static void start_device(struct device *device, const struct start_request *request) {
    pthread_mutex_lock(&device->lock);
    gpublas_status status = device->state == DEVICE_CLOSED ? device_open(device) : GPUBLAS_OK;
    /* Memory may free up; other reasons for not opening will not go away. */
    if (status != GPUBLAS_OK)
        device_report_failure(device, status == GPUBLAS_NO_MEMORY ? status : GPUBLAS_LOST,
                              device_plugin(device)->error());
    else if (device->state != DEVICE_RETIRED) {
        if (request->warm_up)
            warm_up(device, request);
        device->state = DEVICE_OPEN;
    }
    pthread_mutex_unlock(&device->lock);
    process_guard_exit();
}

static void start(const struct start_request *request) {
    for (int i = 0; !request->backend && !automatic && !found_no_gpu; i++) {
        struct backend *candidate = backend_at(i);
        if (!candidate)
            found_no_gpu = true;
        else if (has_gpus(candidate))
            automatic = candidate;
    }
    struct backend *backend = request->backend ? request->backend : automatic;
    if (!backend || !backend_choose_devices(backend))
        return;
    for (int i = 0, open = 0; i < backend->device_count && open < request->devices; i++) {
        struct device *device = &backend->devices[i];
        if (device->state == DEVICE_CLOSED || request->warm_up)
            start_device(device, request);
        open += device->state == DEVICE_OPEN;
    }
    if (routine_is_lapack(request->routine))
        backend->lapack_started = true;
}

static void *run_start(void *unused) {
    if (process_enter_driver()) {
        start(&under_way);
        process_leave_driver();
    }
    pthread_mutex_lock(&lock);
    starting_since = 0;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
    return unused;
}

void backend_start(struct start_request request, bool wait) {
    pthread_mutex_lock(&lock);
    while (wait && starting_since)
        pthread_cond_wait(&finished, &lock);
    if (!starting_since) {
        under_way = request;
        ever_started = true;
        double since = now();
        starting_since = since;
        if (request.on_caller) {
            pthread_mutex_unlock(&lock);
            run_start(NULL);
            return;
        }
        if (!thread_start(run_start, NULL)) {
            starting_since = 0;
            log_warning("no thread could be started to open a device, so calls stay on the host for now");
        }
        while (wait && starting_since == since)
            pthread_cond_wait(&finished, &lock);
    }
    pthread_mutex_unlock(&lock);
}
