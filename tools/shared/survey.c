#include "shared/survey.h"

#include "backends/choice.h"
#include "backends/plugins.h"
#include "base/wait.h"
#include "call/op.h"
#include "host/blas.h"
#include "route/cost.h"
#include "shared/child.h"
#include "shared/verb.h"

#include <stdio.h>
#include <string.h>

static int64_t first_size_saving(double flops, gpublas_type type, double seconds) {
    for (int64_t n = 112; n < 1 << 17 && flops > 0; n += max_int(16, (int64_t)1 << floor_log2(n) >> 4)) {
        gpublas_op op = op_plain(GPUBLAS_GEMM, type, n, n, n);
        struct work work = op_work(&op);
        if (cost_on_host(&work) - UNMEASURED_HANDICAP * cost_on_devices(&work, flops, 1) > seconds)
            return n;
    }
    return 0;
}

/* Programs reach devices through a helper, so one is started as theirs would be. It opens no device. */
static void try_helper(struct backend *backend) {
    struct order order = {.device = MOST_DEVICES};
    struct helper helper;
    memcpy(order.backend, backend->name, sizeof order.backend);
    bool is_well = helper_start(&helper, plugins_home(), &order);
    for (double since = now(); is_well && helper.channel->stage == HELPER_SEARCHING; wait_a_moment(since))
        is_well = helper_is_alive(&helper) || helper.channel->stage != HELPER_SEARCHING;
    if (!is_well)
        backend_give_up(backend, "%s", helper.cause);
    helper_stop(&helper);
}

static void survey_devices(struct survey *survey, struct backend *backend) {
    struct listing listing;
    bool has_choice = backend_list(backend, false, &listing);
    survey->device_count = listing.count;
    survey->has_lapack = backend->plugin->run_step;
    for (int i = 0; i < listing.count; i++)
        survey->devices[i].info = listing.devices[i].info;
    if (!has_choice)
        return;
    for (int i = 0; i < listing.chosen_count; i++)
        survey->devices[listing.chosen[i]].chosen = true;
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++) {
        int best = listing_best_device(&listing, type, OPERATION(GEMM));
        double flops = best != BEST_DEVICE && listing.devices[best].info.is_gpu
                           ? listing.devices[best].info.flops[type]
                           : 0;
        survey->offload_size[type] = first_size_saving(flops, type, 0);
        survey->start_size[type] = first_size_saving(flops, type, SECONDS_TO_EARN_A_START);
    }
    try_helper(backend);
}

static void take_survey(void *context) {
    struct survey *survey = context;
    struct backend *backend = backend_named(survey->backend->name);
    const gpublas_plugin_table *plugin = backend_load(backend);
    const struct blas *blas = plugin && plugin->open_library ? blas_of_plugin(backend) : NULL;
    if (blas)
        snprintf(survey->library, sizeof survey->library, "%s", blas->name);
    if (plugin && !plugin->open_library)
        survey_devices(survey, backend);
    if (backend->unavailable)
        memcpy(survey->cause, backend->cause, sizeof survey->cause);
}

struct survey survey_of(struct backend *backend) {
    static struct survey *shared;
    if (!shared)
        shared = shared_memory(sizeof *shared);
    *shared = (struct survey){.backend = backend};
    const char *ending = in_child(take_survey, shared);
    if (ending)
        snprintf(shared->cause, sizeof shared->cause, "the plugin or its driver crashed: %s", ending);
    return *shared;
}

const char *survey_remedy(const struct survey *survey) {
    static const struct {
        const char *symptom, *remedy;
    } remedies[] = {
        {"libcuda.so", "there is no NVIDIA driver; if the machine has an NVIDIA GPU, install one, and in a "
                       "container pass the GPU in"},
        {"libcublas", "install the CUDA Toolkit that the plugin was built with, or add its lib64 folder to "
                      "LD_LIBRARY_PATH"},
        {"no CUDA-capable device",
         "check that nvidia-smi shows a GPU and that CUDA_VISIBLE_DEVICES does not hide it"},
        {"cannot start", "check that " HELPER_FILE
                         " is in the plugins' folder, and that limits on processes and files allow one more"},
        {"libOpenCL", "install an OpenCL loader, such as ocl-icd-libopencl1"},
        {"libclblast", "install CLBlast (libclblast1)"},
        {"libopenblas", "install OpenBLAS (libopenblas0), or name another BLAS in GPUBLAS_CPU_LIBRARY"},
    };
    for (int i = 0; i < COUNT_OF(remedies); i++)
        if (strstr(survey->cause, remedies[i].symptom))
            return remedies[i].remedy;
    if (survey->device_count && !survey->devices[0].info.is_gpu)
        return "no device is a GPU, so auto does not use this plugin; install the GPU vendor's OpenCL driver";
    return NULL;
}
