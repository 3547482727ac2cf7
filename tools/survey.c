#include "survey.h"

#include "backends/plugins.h"
#include "backends/start.h"
#include "base/util.h"
#include "call/op.h"
#include "child.h"
#include "host/blas.h"
#include "route/cost.h"
#include "verb.h"

#include <stdio.h>
#include <string.h>

static int64_t first_size_saving(const struct backend *backend, gpublas_type type, double seconds) {
    for (int64_t n = 112; n < 1 << 17 && backend->devices[0].info.flops[type] > 0;
         n += most(16, (int64_t)1 << floor_log2(n) >> 4)) {
        gpublas_op op = op_plain(GPUBLAS_GEMM, type, n, n, n);
        if (cost_on_host(&op) - UNMEASURED_HANDICAP * cost_on_devices(&op, backend, 1) > seconds)
            return n;
    }
    return 0;
}

static void survey_devices(struct survey *survey, struct backend *backend) {
    gpublas_device_info listed[MOST_DEVICES];
    if (backend->plugin->list(false, listed, MOST_DEVICES, &survey->device_count) != GPUBLAS_OK)
        survey->device_count = 0;
    for (int i = 0; i < survey->device_count; i++)
        survey->devices[i].info = listed[i];
    survey->has_lapack = backend->plugin->workspace;
    if (!backend_choose_devices(backend))
        return;
    for (int i = 0; i < backend->device_count; i++)
        survey->devices[backend->devices[i].index] = (struct surveyed_device){backend->devices[i].info, true};
    for (gpublas_type type = 0; type < GPUBLAS_TYPES && backend->devices[0].info.is_gpu; type++) {
        survey->offload_size[type] = first_size_saving(backend, type, 0);
        survey->start_size[type] = first_size_saving(backend, type, cost_of_start(GPUBLAS_GEMM));
    }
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
