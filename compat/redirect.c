/* Gives each module the BLAS that the loader chose for it, or would have chosen without gpublas.
 *
 * An exported entry point cannot tell who is calling, since a tail call leaves no trace. So it serves the
 * BLAS of the global scope alone. A module that is loaded with another one, as every Python extension is, has
 * its slots pointed at spare entry points that serve that one. */
#include "backends/start.h"
#include "entry.h"
#include "imports.h"

#include <dlfcn.h>

struct module {
    struct object object;
    void *program, *scope; /* handles, opened for the first import that is ours */
    bool has_dropin;
};

static void open_scopes(struct module *module) {
    const char *root = imports_scope(&module->object);
    module->program = dlopen(NULL, RTLD_LAZY);
    module->scope = dlopen(*root ? root : NULL, RTLD_LAZY | RTLD_NOLOAD);
    module->has_dropin = dlsym(RTLD_DEFAULT, "gpublas_dropin");
}

static void *chosen_by_loader(const struct module *module, const struct import *import) {
    void *function = import->is_lazy ? dlsym(module->program, import->name) : *import->slot;
    return function ? function : dlsym(module->scope, import->name);
}

static void redirect(const struct module *module, const struct import *import, struct symbol symbol,
                     void *provider, bool is_lazy) {
    int set = binding_claim_spare(symbol, provider, is_lazy);
    if (set != NO_SPARE)
        import_redirect(&module->object, import,
                        spare_entry_points[set][symbol.type][routine_id(symbol.routine)][symbol.cblas]);
    /* With more libraries than spare sets, the rest go uncaught. */
    else if (dlsym(module->scope, import->name) == provider)
        import_redirect(&module->object, import, provider);
}

static void bind_import(const struct import *import, void *context) {
    struct module *module = context;
    struct symbol symbol;
    if (!symbol_parse(import->name, &symbol) ||
        !spare_entry_points[0][symbol.type][routine_id(symbol.routine)][symbol.cblas])
        return;
    if (!module->program)
        open_scopes(module);
    void *chosen = module->scope ? chosen_by_loader(module, import) : NULL;
    if (blas_is_ours(chosen)) {
        void *provider = binding_private_provider(symbol, module->scope);
        if (provider)
            redirect(module, import, symbol, provider, import->is_lazy);
    } else if (chosen && module->has_dropin && *process_object_at(chosen).name)
        /* A library that was linked ahead of the drop-in does not bypass it. The program's own definition
         * does. */
        redirect(module, import, symbol, chosen, false);
}

/* Every object that is built with glibc's start files calls this profiling hook, if it exists, after the
 * loader has bound the object and before its constructors run. */
__attribute__((visibility("default"))) void __gmon_start__(void) {
    struct module module = {.object = process_object_at(__builtin_return_address(0))};
    if (!module.object.dynamic || blas_is_ours(module.object.dynamic))
        return;
    binding_forget(module.object.extent);
    if (process_is_gpu_runtime(module.object.name))
        backends_leave_exclusive_devices();
    imports_each(&module.object, bind_import, &module);
    if (!module.program)
        return;
    if (module.scope)
        dlclose(module.scope);
    dlclose(module.program);
    /* The program must not find our failed look-ups. */
    dlerror();
}
