/* What every entry point does. */
#ifndef GPUBLAS_COMPAT_ENTRY_H
#define GPUBLAS_COMPAT_ENTRY_H

#include "dispatch.h"

#define EXPORT __attribute__((visibility("default")))

/* An integer passed by value. It takes a whole register or stack slot whatever its width, so one definition
 * serves callers of either width, and passes it on unharmed. */
typedef int64_t word;

/* The low 32 bits of each size, which is all of a narrow one. A size beyond them may pass for small, and the
 * host then does the call. */
static inline uint64_t volume(word m, word n, word k) {
    return (uint64_t)(uint32_t)m * (uint32_t)n * (uint32_t)k;
}

static inline uint64_t volume_at(const uint32_t *m, const uint32_t *n, const uint32_t *k) {
    return (uint64_t)*m * *n * *k;
}

enum { CBLAS_LEFT = 141 };

static inline bool is_left(const char *side) {
    return (*side | ('a' ^ 'A')) == 'l';
}

/* For routines whose size takes more than a glance. */
#define NEVER_SMALL UINT64_MAX

/* A binding is read through the pointer that published it, which orders the reads on both supported
 * processors. ThreadSanitizer does not know that. */
#ifdef __SANITIZE_THREAD__
#define BINDING_ORDER memory_order_acquire
#else
#define BINDING_ORDER memory_order_relaxed
#endif

/* The host's function if the call is small, and else `dispatch`; both take the arguments where they are. A
 * branch or a barrier here would make GCC reload and store every argument on the stack, which doubles a small
 * call's cost. */
static inline void *next_function(struct entry *entry, const void *caller, uint64_t size) {
    const struct binding *binding = atomic_load_explicit(&entry->recent, BINDING_ORDER);
    bool is_small = size < atomic_load_explicit(&small_volume, memory_order_relaxed);
    arrival = (struct arrival){entry, caller};
    return binding->onward[is_small & extent_holds(binding->callers, caller)];
}

#define NEXT(function, entry, size)                                                                          \
    ((__typeof__(function) *)next_function(entry, __builtin_return_address(0), size))

#define ENTRY(name, is_cblas)                                                                                \
    { &unbound, &spelling, SIGNATURE_##name, TYPE, is_cblas, NULL }

#endif
