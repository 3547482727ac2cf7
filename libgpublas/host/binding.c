#include "host/binding.h"

#include "backends/plugins.h"
#include "report/counters.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct entry entries[ENTRY_SETS][ROUTINE_IDS][GPUBLAS_TYPES][2];

/* Such a library is reached only through its plugin, whose callers take turns. */
static bool is_ours_and_needs_turns(const void *handle) {
    struct backend *backend = backend_named("openblas");
    const struct blas *blas = backend->plugin ? blas_of_plugin(backend) : NULL;
    return blas && blas->handle == handle && blas->one_caller_at_a_time;
}

static void *symbol_in(const char *library, void *name) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return NULL;
    /* libblastrampoline may be forwarding to us. */
    void *function = foreign_symbol(handle, name);
    if (function && (extent_holds(process_object_at(function).extent, dlsym(handle, "lbt_forward")) ||
                     is_ours_and_needs_turns(handle)))
        function = NULL;
    dlclose(handle);
    return function;
}

/* Many libraries lack these, and we supply them over the library that has the caller's gemm. */
static bool is_optional(const struct routine *routine) {
    return routine->family == FAMILY_BATCH || routine->operation == GPUBLAS_GEMMT ||
           routine == &routines[ROUTINE_dot_matrix];
}

static struct symbol as_gemm(struct symbol symbol) {
    symbol.routine = &routines[ROUTINE_gemm];
    return symbol;
}

void *binding_private_provider(struct symbol symbol, void *scope) {
    struct symbol_name name = symbol_name(symbol);
    if (dlsym(RTLD_NEXT, name.text))
        return NULL;
    void *function = dlsym(scope, name.text);
    if (function)
        return blas_is_ours(function) ? NULL : function;
    return is_optional(symbol.routine) ? binding_private_provider(as_gemm(symbol), scope) : NULL;
}

static void unbind(struct entry *entry) {
    entry->is_bound = false;
    entry->function = NULL;
}

int binding_claim_spare(struct symbol symbol, void *provider, bool is_lazy) {
    for (int pass = 0; pass < 2; pass++)
        for (int set = 0; set < SPARE_SETS; set++) {
            struct entry *entry =
                &entries[SPELLINGS + set][routine_id(symbol.routine)][symbol.type][symbol.cblas];
            if (entry->provider == provider && entry->spelling == symbol.spelling) {
                entry->is_lazy = entry->is_lazy && is_lazy;
                return set;
            }
            if (pass == 1 && (!entry->provider || !process_object_at(entry->provider).name)) {
                unbind(entry);
                entry->provider = provider;
                entry->spelling = symbol.spelling;
                entry->is_lazy = is_lazy;
                return set;
            }
        }
    return NO_SPARE;
}

void binding_forget(struct extent extent) {
    struct entry *spares = (struct entry *)&entries[SPELLINGS];
    for (size_t i = blas_forget(extent) ? SPARE_SETS * sizeof *entries / sizeof *spares : 0; i-- > 0;)
        if (spares[i].is_bound && spares[i].blas && !spares[i].blas->address)
            unbind(&spares[i]);
}

static struct blas *fallback_blas(void) {
    struct backend *backend = backend_named("openblas");
    struct blas *blas = blas_of_plugin(backend);
    if (blas)
        counters_note_host(blas->name);
    else if (backend->unavailable && !atomic_exchange(&backend->cause_was_told, true))
        log_warning(
            "the program has no BLAS and the openblas plugin cannot run, so the host's share is slow: %s",
            backend->cause);
    return blas;
}

/* A caller that came through dlsym has no scope that we know of, so any loaded library comes last. */
static void *find_provider(const struct entry *entry, struct symbol symbol) {
    void *function =
        entry->provider && !entry->is_lazy ? NULL : foreign_symbol(RTLD_NEXT, symbol_name(symbol).text);
    if (function || entry->provider)
        return function ? function : entry->provider;
    if (is_optional(symbol.routine))
        return find_provider(entry, as_gemm(symbol));
    return process_find_library(symbol_in, symbol_name(symbol).text);
}

/* Whether the plugin's library can take the arguments of a program that has none of its own. */
static bool may_stand_in(const struct blas *blas, struct symbol symbol) {
    return blas->wide == spelling_is_wide(symbol.spelling) && !is_optional(symbol.routine) &&
           (!blas->one_caller_at_a_time || symbol.routine->family == FAMILY_LAPACK);
}

static void bind(struct entry *entry, struct symbol symbol) {
    void *provider = find_provider(entry, symbol), *function = provider;
    /* A module keeps its own library loaded, and may unload it. */
    struct blas *blas =
        provider ? blas_defining(provider, symbol.spelling, provider != entry->provider) : fallback_blas();
    entry->wide = symbol.routine == &routines[ROUTINE_dot_matrix] ||
                  (provider && blas ? blas->wide : spelling_is_wide(symbol.spelling));
    if (!provider && blas && may_stand_in(blas, symbol)) {
        symbol.spelling = SPELLING_PLAIN;
        function = foreign_symbol(blas->handle, symbol_name(symbol).text);
    } else if (provider && is_optional(symbol.routine))
        /* OpenBLAS's batches crash, and its complex gemmt writes to its inputs. */
        function = blas && !blas->is_openblas ? foreign_symbol(blas->handle, symbol_name(symbol).text) : NULL;
    entry->blas = blas;
    entry->function = function;
    entry->is_bound = true;
}

struct binding binding_of(struct entry *entry) {
    size_t index = entry - (struct entry *)entries, set = index / 2 / GPUBLAS_TYPES / ROUTINE_IDS;
    struct symbol symbol = {set < SPELLINGS ? set : entry->spelling,
                            &routines[index / 2 / GPUBLAS_TYPES % ROUTINE_IDS], index / 2 % GPUBLAS_TYPES,
                            index % 2};
    if (!entry->is_bound)
        bind(entry, symbol);
    return (struct binding){symbol, entry->function, entry->blas, entry->wide};
}

/* A BLAS library's own handler may stop the program, or print where nobody looks. */
static void *program_error_handler(void) {
    void *handler = dlsym(RTLD_DEFAULT, "xerbla_");
    struct extent object = process_object_at(handler).extent;
    bool in_blas = extent_holds(object, dlsym(RTLD_DEFAULT, "daxpy_")) ||
                   extent_holds(object, dlsym(RTLD_DEFAULT, "dlamch_"));
    return in_blas ? NULL : handler;
}

void binding_report_bad_argument(struct symbol symbol, int position) {
    struct routine_name name = routine_name(symbol.routine, symbol.type);
    void (*handler)(const char *, const int64_t *, size_t) = program_error_handler();
    if (!handler) {
        const char *prefix = symbol.routine == &routines[ROUTINE_dot_matrix] ? "gpublas_"
                             : symbol.cblas                                  ? "cblas_"
                                                                             : "";
        log_warning("parameter %d to %s%s had an illegal value", position, prefix, name.text);
        return;
    }
    for (char *c = name.text; *c; c++)
        if (islower((unsigned char)*c))
            *c += 'A' - 'a';
    handler(name.text, &(int64_t){position}, strlen(name.text));
}
