/* Arithmetic and time helpers that every module uses. */
#ifndef GPUBLAS_BASE_UTIL_H
#define GPUBLAS_BASE_UTIL_H

#include <stdint.h>
#include <time.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define KIB ((int64_t)1 << 10)
#define MIB ((int64_t)1 << 20)

/* Compiles a function once for each vector width, to be chosen at load time. The sanitizers are not yet
 * running when that choice is made. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

static inline int64_t min_int(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_int(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return min_int(max_int(value, low), high);
}

static inline double min_real(double a, double b) {
    return a < b ? a : b;
}

static inline double max_real(double a, double b) {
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

/* An instruction, given -fno-math-errno. A preloaded library should not bring libm along. */
static inline double square_root(double value) {
    return __builtin_sqrt(value);
}

/* SplitMix64. */
static inline uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* From -1 to 1. */
static inline double random_next(uint64_t *state) {
    return (double)(random_bits(state) >> 11) * 0x1p-52 - 1;
}

/* FNV-1a, a word at a time. */
#define HASH_START 14695981039346656037ULL
static inline uint64_t hash_add(uint64_t hash, uint64_t value) {
    return (hash ^ value) * 1099511628211ULL;
}

#endif
