#include "base/copy.h"

#include "base/util.h"

#include <string.h>

/* Hardware prefetchers stop at each page and column, so the loops run this far ahead themselves. */
enum { LINE = 64, PREFETCH_BYTES = 4096 };

void copy_cached(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t width,
                 int64_t columns) {
    int64_t ahead = divide_up(PREFETCH_BYTES, width) * from_pitch;
    for (int64_t j = 0; j < columns; j++, to += to_pitch, from += from_pitch) {
        __builtin_prefetch(from + ahead, 0, 2);
        memcpy(to, from, width);
    }
}

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#include <immintrin.h>

/* Shorter runs have too few whole cache lines. */
enum { SHORTEST_STREAMED_RUN = 4 * LINE };

static void stream_lines(char *to, const char *from, int64_t bytes, int64_t ahead) {
    for (int64_t at = 0; at < bytes; at += LINE) {
        __builtin_prefetch(from + at + ahead);
#pragma GCC unroll 4
        for (int part = 0; part < LINE; part += sizeof(__m128i))
            _mm_stream_si128((void *)(to + at + part), _mm_loadu_si128((const void *)(from + at + part)));
    }
}

void copy_streaming(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t width,
                    int64_t columns) {
    if (width < SHORTEST_STREAMED_RUN) {
        copy_cached(to, to_pitch, from, from_pitch, width, columns);
        return;
    }
    /* The prefetch distance, as whole columns and a remainder that wraps into the next column. */
    int64_t bytes_ahead = PREFETCH_BYTES % width, ahead = PREFETCH_BYTES / width * from_pitch + bytes_ahead;
    for (int64_t j = 0; j < columns; j++, to += to_pitch, from += from_pitch) {
        int64_t head = (int64_t)(-(uintptr_t)to % LINE), lines = (width - head) / LINE * LINE;
        int64_t before_wrap = min_int(round_up(max_int(width - bytes_ahead - head, 0), LINE), lines);
        /* The partial lines at the ends go through the cache. */
        if (head)
            __builtin_prefetch(to + to_pitch, 1);
        if (head + lines < width)
            __builtin_prefetch(to + to_pitch + width - 1, 1);
        memcpy(to, from, head);
        stream_lines(to + head, from + head, before_wrap, ahead);
        stream_lines(to + head + before_wrap, from + head + before_wrap, lines - before_wrap,
                     ahead + from_pitch - width);
        memcpy(to + head + lines, from + head + lines, width - head - lines);
    }
}

void copy_fence(void) {
    _mm_sfence();
}

#else

void copy_streaming(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t width,
                    int64_t columns) {
    copy_cached(to, to_pitch, from, from_pitch, width, columns);
}

void copy_fence(void) {
}

#endif
