/* A job's memory. On the device it is the arena, and further buffers for what does not fit there. */
#ifndef GPUBLAS_LAPACK_MEMORY_H
#define GPUBLAS_LAPACK_MEMORY_H

#include "offload/lease.h"

enum { MOST_EXTRA_BUFFERS = 96 };

struct job_memory {
    struct lease *lease;
    struct buffer extras[MOST_EXTRA_BUFFERS];
    int extra_count;
    struct buffer open; /* the one being filled */
    int64_t filled, held, asked_for;
    struct host_block *host_blocks;
};

void memory_begin(struct job_memory *memory, struct lease *lease);

/* These two fail the lease if they cannot. */
gpublas_scratch memory_on_device(struct job_memory *memory, int64_t bytes);
void *memory_on_host(struct job_memory *memory, int64_t bytes);

void memory_release_device(struct job_memory *memory);
void memory_release_host(struct job_memory *memory);

#endif
