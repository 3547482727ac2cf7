/* What the surrounding process is doing, as far as it decides whether a driver may be used. */
#ifndef GPUBLAS_BASE_PROCESS_H
#define GPUBLAS_BASE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

/* The address range of a loaded object. */
struct extent {
    uintptr_t start, size;
};

static inline bool extent_holds(struct extent extent, const void *address) {
    return (uintptr_t)address - extent.start < extent.size;
}

/* Empty for an address in no object, such as generated code. */
struct extent process_object_at(const void *address);

/* Offers the name of each loaded library, in load order, until `accept` returns something other than NULL. */
void *process_find_library(void *(*accept)(const char *name, void *context), void *context);

/* Whether this thread is in a constructor or destructor. It may then hold the loader's lock, which drivers
 * and our start-up thread need. */
bool process_inside_loader(void);

/* Whether the program has loaded CUDA without starting it. Its forked children can use CUDA only if we leave
 * it so. */
bool process_keeps_cuda_unstarted(void);

/* Drivers tear themselves down at exit, so exit waits for those who are inside one, and admits no more. */
bool process_enter_driver(void);
void process_leave_driver(void);
bool process_is_exiting(void);

/* Call after a driver may have registered exit handlers, so that our wait runs before them. */
void process_guard_exit(void);

#endif
