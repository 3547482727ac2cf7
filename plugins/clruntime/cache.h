/* Compiled programs on disk. Trouble of any kind is a miss. */
#ifndef CLRUNTIME_CACHE_H
#define CLRUNTIME_CACHE_H

#include <stddef.h>
#include <stdint.h>

/* `texts` are all that a binary depends on. */
uint64_t clruntime_cache_key(const char *const *texts, size_t count);

/* Returns memory to free, or NULL. */
unsigned char *clruntime_cache_load(uint64_t key, size_t *size);
void clruntime_cache_store(uint64_t key, const unsigned char *binary, size_t size);

#endif
