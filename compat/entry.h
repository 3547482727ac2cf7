/* What every entry point does. */
#ifndef GPUBLAS_COMPAT_ENTRY_H
#define GPUBLAS_COMPAT_ENTRY_H

#include "dispatch.h"

#define EXPORT __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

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

/* The host's function if the call is small, else NULL. */
static inline void *shortcut(struct entry *entry, const void *caller, uint64_t size) {
    const struct binding *binding = atomic_load_explicit(&entry->recent, memory_order_acquire);
    if (__builtin_expect(size >= atomic_load_explicit(&small_volume, memory_order_relaxed) ||
                             !extent_holds(binding->callers, caller),
                         0))
        return NULL;
    if (!binding->function)
        __builtin_unreachable();
    return binding->function;
}

#define ENTRY(name, is_cblas)                                                                                \
    { &unbound, &spelling, SIGNATURE_##name, TYPE, is_cblas, NULL }

/* Sends the arguments straight on to the host if the call is small, and else to `dispatch`. It is a macro
 * because they are the enclosing function's own, of any number and type. */
#define SEND(function, entry, size, ...)                                                                     \
    __extension__({                                                                                          \
        __typeof__(function) *host = shortcut(entry, CALLER, size);                                          \
        host ? host(__VA_ARGS__) : (__typeof__(host(__VA_ARGS__)))dispatch(entry, CALLER, __VA_ARGS__);      \
    })

#endif
