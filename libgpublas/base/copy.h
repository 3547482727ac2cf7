/* The copy loops that bound an offloaded call's speed. Each moves `columns` runs of `width` bytes. */
#ifndef GPUBLAS_BASE_COPY_H
#define GPUBLAS_BASE_COPY_H

#include <stdint.h>

typedef void copy_function(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t width,
                           int64_t columns);

copy_function copy_cached;

/* Writes past the cache where it can. Others are sure to see the bytes only after `copy_fence`. */
copy_function copy_streaming;
void copy_fence(void);

#endif
