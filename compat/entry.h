/* What the entry points are made of. */
#ifndef GPUBLAS_COMPAT_ENTRY_H
#define GPUBLAS_COMPAT_ENTRY_H

#include "call/rows.h"
#include "dispatch.h"

/* An integer or address passed by value. It takes a whole register or stack slot whatever its width, on both
 * x86-64 and aarch64, so one definition serves callers of either width and passes it on unharmed. */
typedef int64_t word;

/* CBLAS's parameter types: dpassed_alpha is a double, and zpassed_alpha an address. */
#define PASSED_LETTER word
#define PASSED_INTEGER word
#define PASSED_ARRAY word
#define PASSED_REAL_SCALAR REAL
#define PASSED_SCALAR IN_REAL(REAL) IN_COMPLEX(word)
#define CBLAS_PARAMETER(name) TYPED(passed_##name) name

/* Fortran's arguments are addresses, followed by a hidden length for each letter. C callers leave the lengths
 * out; whatever is in their place is passed on as it is. */
#define FORTRAN_PARAMETER(name) void *name /* NOLINT(bugprone-macro-parentheses): a declarator */
#define LENGTH_PARAMETER(number) __attribute__((unused)) size_t length_##number
#define FORTRAN_PARAMETERS(letters, ...)                                                                     \
    EACH(FORTRAN_PARAMETER, __VA_ARGS__) LENGTHS_##letters(LENGTH_PARAMETER)

/* Each applies `fortran` and `cblas` to a row, as far as it has those interfaces. */
#define WITH_OWN(fortran, cblas, name, letters, size, ...)
#define WITH_FORTRAN(fortran, cblas, name, letters, size, ...) fortran(name, letters, size, __VA_ARGS__)
#define WITH_VECTOR_CBLAS(fortran, cblas, name, letters, size, ...)                                          \
    fortran(name, letters, size, __VA_ARGS__) cblas(name, size, __VA_ARGS__)
#define WITH_CBLAS(fortran, cblas, name, letters, size, ...)                                                 \
    fortran(name, letters, size, __VA_ARGS__) cblas(name, size, layout, __VA_ARGS__)

/* A row's size, in whichever interface it is used. Only the low 32 bits of an integer count, which is all of
 * a narrow one. A size beyond them may pass for small, and the host then does the call. */
static inline uint64_t size_by_value(word value) {
    return (uint32_t)value;
}

static inline uint64_t size_by_address(const void *address) {
    return *(const uint32_t *)address;
}

static inline bool is_left_by_value(word side) {
    enum { CBLAS_LEFT = 141 };
    return (int)side == CBLAS_LEFT;
}

static inline bool is_left_by_address(const void *side) {
    return (*(const char *)side | ('a' ^ 'A')) == 'l';
}

#define BY_INTERFACE(function, x) _Generic(x, word : function##_by_value, void * : function##_by_address)(x)
#define SIZE(x) BY_INTERFACE(size, x)
#define VOLUME(x, y, z) (SIZE(x) * SIZE(y) * SIZE(z))
#define SIDED_VOLUME (SIZE(m) * SIZE(n) * SIZE(BY_INTERFACE(is_left, side) ? m : n))
#define SYSTEM_VOLUME (SIZE(n) * SIZE(n) * (SIZE(n) + SIZE(nrhs)))
#define FITTING_VOLUME (SIZE(m) * SIZE(n) * (SIZE(n) + SIZE(nrhs)))
#define ESTIMATE_VOLUME (SIZE(n) * SIZE(n) * 6)
#define SKIPPED_ELEMENTS (SIZE(n) * (SIZE(n) >= 512) * (SIZE(lda) + SIZE(ldc) - 2))
#define NEVER_SMALL UINT64_MAX

/* The host's function if the call is small, and else `large`; both take the arguments where they are. A
 * branch or a barrier here would make GCC reload and store every argument on the stack, which doubles a small
 * call's cost. */
static inline void *next_function(struct entry *entry, uint64_t size, _Atomic uint64_t *limit, void *large) {
    uintptr_t host = (uintptr_t)atomic_load_explicit(&entry->function, memory_order_relaxed);
    uintptr_t is_small = (size < atomic_load_explicit(limit, memory_order_relaxed)) & (host != 0);
    arrival = (struct arrival){entry, size};
    return (void *)((uintptr_t)large ^ (((uintptr_t)large ^ host) & -is_small));
}

#define TEMPLATE "arrivals.h"
#include "call/each_type.h"

/* The hidden entry points, which redirect.c hands out. */
extern void *const spare_entry_points[SPARE_SETS][GPUBLAS_TYPES][ROUTINE_IDS][2];

#endif
