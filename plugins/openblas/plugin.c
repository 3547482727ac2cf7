/* The CPU plugin: OpenBLAS, or the library that GPUBLAS_CPU_LIBRARY names. It is loaded rather than linked,
 * so that only one of the two comes into the process. */
#include <gpublas/plugin.h>

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[400];

static const char *error(void) {
    return last_error;
}

static gpublas_status open_library(const char *replacement, gpublas_cpu_library *library) {
    const char *file = replacement ? replacement : "libopenblas.so.0";
    library->handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library->handle) {
        snprintf(last_error, sizeof last_error, "%s", dlerror());
        return GPUBLAS_FAILED;
    }
    snprintf(library->name, sizeof library->name, "%s", basename(file));
    /* Builds without threads may have no locks either. */
    int (*threading)(void) = dlsym(library->handle, "openblas_get_parallel");
    library->one_caller_at_a_time = threading && threading() == 0;
    return GPUBLAS_OK;
}

const gpublas_plugin_table gpublas_plugin = {
    .abi = GPUBLAS_PLUGIN_ABI, .size = sizeof gpublas_plugin, .error = error, .open_library = open_library};
