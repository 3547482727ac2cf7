/* No lock is held in this file: its callers may be inside the loader while other threads wait for the loader.
 */
#include "host/blas.h"

#include "backends/plugins.h"
#include "base/util.h"
#include "call/element.h"
#include "report/counters.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not allocated, since a call must reach its host although malloc fails. Threads that race may each add one.
 */
static struct blas libraries[256];
static atomic_bool is_taken[COUNT_OF(libraries)];
static atomic_int ever_taken;

bool blas_is_ours(const void *address) {
    extern const char __ehdr_start[] __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address <= (uintptr_t)libraries;
}

static void *open_object(const struct object *object) {
    return object->name ? dlopen(*object->name ? object->name : NULL, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

void *foreign_symbol(void *handle, const char *name) {
    void *function = dlsym(handle, name);
    if (!function || blas_is_ours(function))
        return NULL;
    struct object object = process_object_at(function);
    void *definer = open_object(&object);
    bool is_second_copy = definer && extent_holds(object.extent, dlsym(definer, "gpublas_version"));
    if (definer)
        dlclose(definer);
    return is_second_copy ? NULL : function;
}

static void *find(const struct blas *blas, enum routine_id id, gpublas_type type, bool cblas) {
    struct symbol symbol = {blas->spelling, &routines[id], type, cblas};
    void *function = foreign_symbol(blas->handle, symbol_name(symbol).text);
    /* Netlib's library pairs MKL's CBLAS names with OpenBLAS's Fortran ones. */
    symbol.spelling = SPELLING_OPENBLAS_64;
    return function || blas->spelling != SPELLING_MKL_64
               ? function
               : foreign_symbol(blas->handle, symbol_name(symbol).text);
}

/* The dot product of two vectors of ones, in the register's own form. NaN if the library lacks the function.
 */
static result_register dot_of_ones(const struct blas *blas, gpublas_type type, bool cblas, int64_t length) {
    int64_t step = 1;
    scalar one;
    element_store(type, &one, 1);
    result_register (*dot)(int64_t, void *, int64_t, void *, int64_t) = find(blas, ROUTINE_dot, type, cblas);
    if (!dot)
        return __builtin_nan("");
    return cblas ? dot(length, &one, step, &one, step)
                 : dot((intptr_t)&length, &one, (intptr_t)&step, &one, (intptr_t)&step);
}

static bool has_wide_integers(const struct blas *blas) {
    /* This length is 1 to a library with 32-bit integers, and negative to one with 64. */
    const int64_t length = -((int64_t)1 << 32) + 1;
    for (int attempt = 0; attempt < 4; attempt++) {
        gpublas_type type = attempt < 2 ? GPUBLAS_D : GPUBLAS_S;
        result_register result = dot_of_ones(blas, type, attempt % 2, length);
        if (!__builtin_isunordered(result, 0))
            return result != 1 && result_value(type, result) == 0;
    }
    return false;
}

static void find_thread_limits(struct blas *blas) {
    int (*has_threads)(void) =
        dlsym(blas->handle, symbol_decorated(blas->spelling, "openblas_get_parallel").text);
    struct symbol_name openblas = symbol_decorated(blas->spelling, "openblas_get_num_threads");
    /* An OpenBLAS without threads says 1, which is no wish of the program's. */
    const char *names[THREAD_LIMIT_SOURCES] = {has_threads && has_threads() ? openblas.text : NULL,
                                               "MKL_Get_Max_Threads", "bli_thread_get_num_threads",
                                               "flexiblas_get_num_threads", "omp_get_max_threads"};
    for (int i = 0; i < THREAD_LIMIT_SOURCES; i++)
        blas->thread_limits[i] = names[i] ? dlsym(blas->handle, names[i]) : NULL;
}

static struct blas *known(const void *address, enum spelling spelling, const struct backend *plugin) {
    for (struct blas *blas = libraries; blas < libraries + ever_taken; blas++)
        if (blas->address && (plugin || blas->address == address) && blas->spelling == spelling &&
            blas->plugin == plugin)
            return blas;
    return NULL;
}

static struct blas *add(void *handle, enum spelling spelling, const char *name) {
    for (int i = 0; i < COUNT_OF(libraries); i++) {
        if (atomic_exchange(&is_taken[i], true))
            continue;
        struct blas *blas = &libraries[i];
        memset(&blas->handle, 0, sizeof *blas - offsetof(struct blas, handle));
        blas->handle = handle;
        blas->spelling = spelling;
        snprintf(blas->name, sizeof blas->name, "%.127s", name);
        blas->wide = spelling == SPELLING_PLAIN ? has_wide_integers(blas) : spelling_is_wide(spelling);
        blas->follows_f2c = dot_of_ones(blas, GPUBLAS_S, false, 1) == 1;
        blas->is_openblas = dlsym(handle, symbol_decorated(spelling, "openblas_get_config").text);
        find_thread_limits(blas);
        for (int count = ever_taken; count <= i && !atomic_compare_exchange_weak(&ever_taken, &count, i + 1);)
            ;
        return blas;
    }
    return NULL;
}

struct blas *blas_defining(const void *function, enum spelling spelling, bool keep) {
    struct object object = process_object_at(function);
    void *handle = open_object(&object);
    if (!handle)
        return NULL;
    struct blas *blas = known((void *)object.extent.start, spelling, NULL);
    if (!blas) {
        /* Distributions hide which BLAS this is behind links. */
        char real[PATH_MAX];
        const char *file = realpath(*object.name ? object.name : "/proc/self/exe", real) ? real : object.name;
        counters_note_host(file);
        if ((blas = add(handle, spelling, basename(file))))
            blas->address = (void *)object.extent.start;
    }
    if (!keep)
        dlclose(handle);
    return blas;
}

struct blas *blas_of_plugin(struct backend *backend) {
    struct blas *blas = known(NULL, SPELLING_PLAIN, backend);
    const gpublas_plugin_table *plugin = blas ? NULL : backend_load(backend);
    if (!plugin || !plugin->open_library || backend->unavailable)
        return blas;
    gpublas_cpu_library library = {0};
    if (plugin->open_library(options()->cpu_library, &library) != GPUBLAS_OK)
        backend_give_up(backend, "%s", plugin->error());
    else if (!foreign_symbol(library.handle, "dgemm_"))
        backend_give_up(backend, "%s has no dgemm_ other than gpublas's own", library.name);
    else if ((blas = add(library.handle, SPELLING_PLAIN, library.name))) {
        blas->plugin = backend;
        blas->one_caller_at_a_time = library.one_caller_at_a_time;
        blas->address = foreign_symbol(library.handle, "dgemm_");
    }
    return blas;
}

bool blas_forget(struct extent extent) {
    bool found = false;
    for (int i = 0; i < ever_taken; i++)
        if (extent_holds(extent, libraries[i].address)) {
            libraries[i].address = NULL;
            is_taken[i] = false;
            found = true;
        }
    return found;
}

void *blas_routine(struct blas *blas, const struct routine *routine, gpublas_type type) {
    static char missing;
    if (!blas)
        return NULL;
    void *_Atomic *cached = &blas->fortran[routine_id(routine)][type];
    if (!*cached) {
        void *function = find(blas, routine_id(routine), type, false);
        *cached = function ? function : &missing;
    }
    return *cached == &missing ? NULL : *cached;
}

int blas_thread_limit(const struct blas *blas) {
    int limit = INT_MAX;
    for (int i = 0; blas && i < THREAD_LIMIT_SOURCES; i++) {
        int threads = blas->thread_limits[i] ? blas->thread_limits[i]() : 0;
        limit = threads > 0 && threads < limit ? threads : limit;
    }
    return limit;
}
