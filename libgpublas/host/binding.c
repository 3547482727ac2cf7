#include "host/binding.h"

#include "backends/plugins.h"
#include "report/counters.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const struct extent everywhere = {0, UINTPTR_MAX};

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
    if (function && (extent_holds(process_object_at(function), dlsym(handle, "lbt_forward")) ||
                     is_ours_and_needs_turns(handle)))
        function = NULL;
    dlclose(handle);
    return function;
}

/* The reference is kept, so that no other library can take over the caller's addresses. */
static void *symbol_for_caller(const void *caller, const char *name) {
    Dl_info object;
    void *handle = dladdr(caller, &object) ? dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return handle ? foreign_symbol(handle, name) : NULL;
}

/* In the loader's own order: the global scope, then the caller's dependencies. A tail call hides the caller,
 * so any loaded library comes last. */
static void *look_up(struct symbol name, const void *caller, bool *global) {
    void *function = foreign_symbol(RTLD_NEXT, name.text);
    *global = function;
    if (!function)
        function = symbol_for_caller(caller, name.text);
    return function ? function : process_find_library(symbol_in, name.text);
}

/* Of the libraries with batches, only MKL's work. OpenBLAS's complex gemmt writes to its inputs. */
static bool may_forward(const struct signature *signature, const struct blas *blas) {
    if (signature->routine == GPUBLAS_GEMMT)
        return blas && !blas->is_openblas;
    return signature != &signatures[SIGNATURE_dot_matrix] &&
           (!signature_has(signature, ARG_BATCH) || (blas && blas->is_mkl));
}

/* Hosts may lack these, and another library's version could have other integers. */
static bool is_optional(const struct signature *signature) {
    return !may_forward(signature, NULL);
}

/* Whether the plugin's library can take the arguments of a program that has none of its own. */
static bool may_stand_in(const struct signature *signature, const struct binding *binding) {
    return binding->blas->wide == binding->wide && !is_optional(signature) &&
           (!binding->blas->one_caller_at_a_time || routine_is_lapack(signature->routine));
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

static struct binding bind(const struct entry *entry, const void *caller) {
    const struct signature *signature = &signatures[entry->signature];
    struct symbol own = symbol_for(entry->spelling, entry->cblas, signature, entry->type);
    struct symbol anchor = is_optional(signature) ? symbol_for(entry->spelling, entry->cblas,
                                                               &signatures[SIGNATURE_gemm], entry->type)
                                                  : own;
    bool global;
    void *found = look_up(anchor, caller, &global);
    struct binding binding = {.callers = global ? everywhere : process_object_at(caller)};
    binding.blas = found ? blas_defining(found, entry->spelling) : fallback_blas();
    binding.wide = found && binding.blas ? binding.blas->wide : *entry->spelling->suffix;
    binding.wide |= entry->signature == SIGNATURE_dot_matrix;
    if (found && !is_optional(signature))
        binding.function = found;
    else if (binding.blas &&
             (found ? may_forward(signature, binding.blas) : may_stand_in(signature, &binding)))
        binding.function =
            foreign_symbol(binding.blas->handle,
                           symbol_for(binding.blas->spelling, entry->cblas, signature, entry->type).text);
    return binding;
}

/* Callers in no library, such as generated code, share the binding whose extent is empty. */
static const struct binding *known_binding(const struct entry *entry, const void *caller) {
    const struct binding *nameless = NULL;
    for (const struct binding *binding = entry->bindings; binding; binding = binding->next) {
        if (extent_holds(binding->callers, caller))
            return binding;
        if (binding->callers.size == 0)
            nameless = binding;
    }
    return nameless && process_object_at(caller).size == 0 ? nameless : NULL;
}

static const struct binding *add_binding(struct entry *entry, const void *caller) {
    struct binding *binding = malloc(sizeof *binding);
    if (!binding) {
        log_line("out of memory");
        abort();
    }
    *binding = bind(entry, caller);
    binding->onward[false] = entry->recent->onward[false];
    binding->onward[true] = binding->function;
    binding->next = entry->bindings;
    while (!atomic_compare_exchange_weak(&entry->bindings, &binding->next, binding))
        ;
    return binding;
}

const struct binding *binding_for(struct entry *entry, const void *caller) {
    const struct binding *binding = known_binding(entry, caller);
    if (!binding)
        binding = add_binding(entry, caller);
    if (binding->function && entry->recent != binding)
        entry->recent = binding;
    return binding;
}

/* A BLAS library's own handler may stop the program, or print where nobody looks. */
static void *program_error_handler(void) {
    void *handler = dlsym(RTLD_DEFAULT, "xerbla_");
    struct extent object = process_object_at(handler);
    bool in_blas = extent_holds(object, dlsym(RTLD_DEFAULT, "daxpy_")) ||
                   extent_holds(object, dlsym(RTLD_DEFAULT, "dlamch_"));
    return in_blas ? NULL : handler;
}

void binding_report_bad_argument(const struct entry *entry, int position) {
    const struct signature *signature = &signatures[entry->signature];
    struct routine_name name = signature_name(signature, entry->type);
    void (*handler)(const char *, const int64_t *, size_t) = program_error_handler();
    if (!handler) {
        const char *prefix = entry->signature == SIGNATURE_dot_matrix ? "gpublas_"
                             : entry->cblas                           ? "cblas_"
                                                                      : "";
        log_warning("parameter %d to %s%s had an illegal value", position, prefix, name.text);
        return;
    }
    for (char *c = name.text; *c; c++)
        if (islower((unsigned char)*c))
            *c += 'A' - 'a';
    handler(name.text, &(int64_t){position}, strlen(name.text));
}
