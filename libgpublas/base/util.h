/* Arithmetic and time helpers that every module uses. */
#ifndef GPUBLAS_BASE_UTIL_H
#define GPUBLAS_BASE_UTIL_H

#include <stdint.h>
#include <time.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define KIB ((int64_t)1 << 10)
#define MIB ((int64_t)1 << 20)

/* Compiles a function once for each vector width, to be chosen at load time. The sanitizers are not yet
 * running when that choice is made. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return least(most(value, low), high);
}

static inline double shorter(double a, double b) {
    return a < b ? a : b;
}

static inline double longer(double a, double b) {
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t value, int64_t unit) {
    return (value + unit - 1) / unit;
}

static inline int64_t round_up(int64_t value, int64_t unit) {
    return divide_up(value, unit) * unit;
}

static inline int floor_log2(uint64_t value) {
    return 63 - __builtin_clzll(value | 1);
}

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* FNV-1a, a word at a time. */
#define HASH_START 14695981039346656037ULL
static inline uint64_t hash_add(uint64_t hash, uint64_t value) {
    return (hash ^ value) * 1099511628211ULL;
}

#endif
