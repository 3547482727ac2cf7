#include "host/blas.h"

#include "backends/plugins.h"
#include "base/process.h"
#include "report/counters.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct spelling plain_spelling = {"", ""};

/* No lock is held in this file: its callers may be inside the loader while other threads wait for the loader.
 */
static struct blas *_Atomic libraries;

struct symbol symbol_for(const struct spelling *spelling, bool cblas, const struct signature *signature,
                         gpublas_type type) {
    struct symbol symbol;
    snprintf(symbol.text, sizeof symbol.text, "%s%s%s%s%s", spelling->prefix, cblas ? "cblas_" : "",
             signature_name(signature, type).text, cblas ? "" : "_", spelling->suffix);
    return symbol;
}

static void *open_object_at(const void *address, Dl_info *object) {
    return dladdr(address, object) ? dlopen(object->dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

/* Also true for a second copy of the library. */
static bool is_in_gpublas(const void *function) {
    Dl_info object;
    void *handle = open_object_at(function, &object);
    bool ours = handle && extent_holds(process_object_at(function), dlsym(handle, "gpublas_version"));
    if (handle)
        dlclose(handle);
    return ours;
}

void *foreign_symbol(void *handle, const char *name) {
    void *function = dlsym(handle, name);
    return function && !is_in_gpublas(function) ? function : NULL;
}

/* This length is 1 to a library with 32-bit integers, and negative to one with 64. */
static bool has_wide_integers(void *handle) {
    const int64_t n = -((int64_t)1 << 32) + 1, increment = 1;
    const double one = 1;
    double (*fortran)(const int64_t *, const double *, const int64_t *, const double *, const int64_t *) =
        foreign_symbol(handle, "ddot_");
    if (fortran)
        return fortran(&n, &one, &increment, &one, &increment) == 0;
    double (*cblas)(int64_t, const double *, int64_t, const double *, int64_t) =
        foreign_symbol(handle, "cblas_ddot");
    return cblas && cblas(n, &one, increment, &one, increment) == 0;
}

static struct blas *remember(struct blas described) {
    for (struct blas *known = libraries; known; known = known->next)
        if (known->handle == described.handle && known->spelling == described.spelling &&
            known->plugin == described.plugin)
            return known;
    struct blas *blas = malloc(sizeof *blas);
    if (!blas)
        return NULL;
    *blas = described;
    blas->name = strdup(described.name);
    blas->wide = *blas->spelling->suffix || (!*blas->spelling->prefix && has_wide_integers(blas->handle));
    blas->is_mkl = dlsym(blas->handle, "MKL_Get_Version");
    /* The wheels' builds decorate this name too. */
    char config[48];
    snprintf(config, sizeof config, "%sopenblas_get_config%s", blas->spelling->prefix,
             blas->spelling->suffix);
    blas->is_openblas = dlsym(blas->handle, config);
    blas->next = libraries;
    while (!atomic_compare_exchange_weak(&libraries, &blas->next, blas))
        ;
    return blas;
}

struct blas *blas_defining(const void *function, const struct spelling *spelling) {
    Dl_info object;
    void *handle = open_object_at(function, &object);
    if (!handle)
        return NULL;
    /* Distributions hide which BLAS this is behind links. */
    char *file = realpath(object.dli_fname, NULL);
    counters_note_host(file ? file : object.dli_fname);
    struct blas *blas =
        remember((struct blas){handle, spelling, .name = basename(file ? file : object.dli_fname)});
    free(file);
    return blas;
}

struct blas *blas_of_plugin(struct backend *backend) {
    for (struct blas *known = libraries; known; known = known->next)
        if (known->plugin == backend)
            return known;
    const gpublas_plugin_table *plugin = backend_load(backend);
    if (!plugin || !plugin->open_library || backend->unavailable)
        return NULL;
    gpublas_cpu_library library = {0};
    if (plugin->open_library(options()->cpu_library, &library) != GPUBLAS_OK)
        backend_give_up(backend, "%s", plugin->error());
    else if (!foreign_symbol(library.handle, "dgemm_"))
        backend_give_up(backend, "%s has no dgemm_ other than gpublas's own", library.name);
    else
        return remember((struct blas){library.handle, &plain_spelling, backend, library.name,
                                      .one_caller_at_a_time = library.one_caller_at_a_time});
    return NULL;
}

void *blas_routine(struct blas *blas, const struct signature *signature, gpublas_type type) {
    static char missing;
    if (!blas)
        return NULL;
    void *_Atomic *cached = &blas->fortran[signature - signatures][type];
    if (!*cached) {
        void *function =
            foreign_symbol(blas->handle, symbol_for(blas->spelling, false, signature, type).text);
        *cached = function ? function : &missing;
    }
    return *cached == &missing ? NULL : *cached;
}
