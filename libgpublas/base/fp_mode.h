/* Switches a thread to IEEE's default mode and back, so that a result does not depend on which thread made
 * it. <fenv.h> would do, but it lives in libm, which a preloaded library should not bring along. */
#ifndef GPUBLAS_BASE_FP_MODE_H
#define GPUBLAS_BASE_FP_MODE_H

#include <stdbool.h>
#include <stdint.h>

struct fp_mode {
    uint64_t control;
};

#if defined(__x86_64__)
#include <xmmintrin.h>

static inline void fp_mode_leave(struct fp_mode before) {
    _mm_setcsr((unsigned)before.control);
}

static inline struct fp_mode fp_mode_enter(void) {
    struct fp_mode before = {_mm_getcsr()};
    _mm_setcsr(_MM_MASK_MASK);
    return before;
}

static inline bool fp_rounds_to_nearest(void) {
    return _MM_GET_ROUNDING_MODE() == _MM_ROUND_NEAREST;
}

#elif defined(__aarch64__)

static inline void fp_mode_leave(struct fp_mode before) {
    __asm__ volatile("msr fpcr, %0" : : "r"(before.control));
}

static inline struct fp_mode fp_mode_enter(void) {
    struct fp_mode before;
    __asm__ volatile("mrs %0, fpcr" : "=r"(before.control));
    fp_mode_leave((struct fp_mode){0});
    return before;
}

static inline bool fp_rounds_to_nearest(void) {
    enum { ROUNDING_BITS = 3 << 22 };
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return !(control & ROUNDING_BITS);
}

#else
#error "gpublas supports x86-64 and aarch64"
#endif

#endif
