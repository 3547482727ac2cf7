/* A library that calls back into its program from inside the loader. It is also a plugin of ABI 1. */
#include <gpublas/plugin.h>

const gpublas_plugin_table gpublas_plugin = {.abi = 1};

__attribute__((weak)) void module_hook(void);

/* The count keeps the call from becoming a jump. */
__attribute__((constructor, destructor)) static void call_program(void) {
    static volatile int calls;
    if (module_hook)
        module_hook();
    calls++;
}
