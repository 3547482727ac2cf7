/* The objects that the loader has put into this process. */
#ifndef GPUBLAS_BASE_PROCESS_H
#define GPUBLAS_BASE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

struct extent {
    uintptr_t start, size;
};

static inline bool extent_holds(struct extent extent, const void *address) {
    return (uintptr_t)address - extent.start < extent.size;
}

struct object {
    const char *name; /* empty for the program itself */
    uintptr_t base;
    struct extent extent, read_only; /* the second is protected after relocation */
    const void *dynamic;
};

/* Zeros for an address in no object. */
struct object process_object_at(const void *address);

/* Offers the name of each loaded library, in load order, until `accept` returns something other than NULL. */
void *process_find_library(void *(*accept)(const char *name, void *context), void *context);

/* Whether a library, or any that the program has loaded, lets it use a GPU itself. */
bool process_is_gpu_runtime(const char *path);
bool process_has_gpu_runtime(void);

#endif
