#include "base/copy.h"

#include "base/util.h"

#include <string.h>

enum { LINE = 64 };

/* Hardware prefetchers stop at each page and column, so the loops below run this far ahead themselves. */
static const int64_t PREFETCH_BYTES = 4096;
static const int64_t STREAM_UP = 0;
static const int64_t STREAM_DOWN = 1;

/* Shorter runs are not worth a loop over whole cache lines. */
enum { SHORTEST_LINE_RUN = 4 * LINE };

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#include <immintrin.h>

__attribute__((target("avx512f"))) static void stream_lines_avx512(char *to, const char *from, int64_t bytes,
                                                                   int64_t ahead) {
    for (int64_t at = 0; at < bytes; at += LINE) {
        __builtin_prefetch(from + at + ahead, 0, 2);
        _mm512_stream_si512((void *)(to + at), _mm512_loadu_si512(from + at));
    }
}

static void stream_lines(char *to, const char *from, int64_t bytes, int64_t ahead) {
    if (__builtin_cpu_supports("avx512f")) {
        stream_lines_avx512(to, from, bytes, ahead);
        return;
    }
    for (int64_t at = 0; at < bytes; at += LINE) {
        __builtin_prefetch(from + at + ahead, 0, 2);
        for (int64_t part = at; part < at + LINE; part += sizeof(__m128i))
            _mm_stream_si128((void *)(to + part), _mm_loadu_si128((const void *)(from + part)));
    }
}

void copy_fence(void) {
    _mm_sfence();
}

#else
#define stream_lines copy_lines

void copy_fence(void) {
}
#endif

VECTORISED static void copy_lines(char *to, const char *from, int64_t bytes, int64_t ahead) {
    for (int64_t at = 0; at < bytes; at += LINE) {
        __builtin_prefetch(from + at + ahead, 0, 2);
        memcpy(to + at, from + at, LINE);
    }
}

typedef void line_mover(char *to, const char *from, int64_t bytes, int64_t ahead);

static void copy_runs(line_mover *move, char *to, int64_t to_pitch, const char *from, int64_t from_pitch,
                      int64_t width, int64_t columns) {
    /* The prefetch distance, as whole columns and a remainder that wraps into the next column. */
    int64_t columns_ahead = PREFETCH_BYTES / width, bytes_ahead = PREFETCH_BYTES % width;
    int64_t ahead = columns_ahead * from_pitch + bytes_ahead;
    for (int64_t j = 0; j < columns; j++, to += to_pitch, from += from_pitch) {
        if (width < SHORTEST_LINE_RUN || !PREFETCH_BYTES) {
            __builtin_prefetch(from + ahead, 0, 2);
            memcpy(to, from, width);
            continue;
        }
        int64_t head = (int64_t)(-(uintptr_t)to % LINE), lines = (width - head) / LINE * LINE;
        int64_t before_wrap = least(round_up(most(width - bytes_ahead - head, 0), LINE), lines);
        __builtin_prefetch(to + to_pitch, 1);
        __builtin_prefetch(to + to_pitch + width - 1, 1);
        memcpy(to, from, head);
        move(to + head, from + head, before_wrap, ahead);
        move(to + head + before_wrap, from + head + before_wrap, lines - before_wrap,
             ahead + from_pitch - width);
        memcpy(to + head + lines, from + head + lines, width - head - lines);
    }
}

void copy_to_staging(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t width,
                     int64_t columns) {
    copy_runs(STREAM_UP ? stream_lines : copy_lines, to, to_pitch, from, from_pitch, width, columns);
    if (STREAM_UP)
        copy_fence();
}

void copy_from_staging(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t width,
                       int64_t columns) {
    copy_runs(STREAM_DOWN ? stream_lines : copy_lines, to, to_pitch, from, from_pitch, width, columns);
}
