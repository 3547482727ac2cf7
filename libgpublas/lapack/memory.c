#include "lapack/memory.h"

#include "backends/device.h"

#include <sys/mman.h>

/* Each part also has this much after it, since a download takes a column's padding along. */
enum { ALIGNMENT = 256 };

/* Small parts share a buffer, since allocating is slow. */
static const int64_t SHARED_BUFFER_BYTES = 16 * MIB;

/* Small parts of host memory share a huge page, since faults on small ones would cost more than the checks.
 */
static const int64_t HOST_BLOCK_BYTES = 2 * MIB;

struct host_block {
    struct host_block *next;
    int64_t size, filled; /* both include this header */
};

/* A factorization cannot be cut into blocks, so by default it may use all the memory that is free. */
static int64_t cap(const struct device *device) {
    return options()->device_memory ? options()->device_memory : (int64_t)device->listed.info.memory;
}

void memory_begin(struct job_memory *memory, struct lease *lease) {
    struct device *device = lease->device;
    *memory = (struct job_memory){.lease = lease};
    if (lease->failure)
        return;
    if (device->next_arena_bytes <= device_budget(device)) {
        gpublas_status status = device_reserve(device, ARENA, device->next_arena_bytes);
        lease_check(lease, status == GPUBLAS_NO_MEMORY ? GPUBLAS_OK : status);
    }
    memory->open = device->buffers[ARENA];
    memory->held = memory->open.bytes;
}

static struct buffer add_buffer(struct job_memory *memory, int64_t bytes) {
    struct device *device = memory->lease->device;
    struct buffer buffer = {.bytes = bytes};
    if (memory->extra_count == MOST_EXTRA_BUFFERS || memory->held + bytes > cap(device) ||
        bytes > (int64_t)device->listed.info.largest_buffer)
        lease_fail(memory->lease, OUTCOME_NO_MEMORY, "the operands do not fit GPUBLAS_DEVICE_MEMORY");
    if (memory->lease->failure ||
        !lease_check(memory->lease, device->plugin->allocate(device->handle, bytes, &buffer.memory)))
        return (struct buffer){0};
    memory->held += bytes;
    return memory->extras[memory->extra_count++] = buffer;
}

gpublas_scratch memory_on_device(struct job_memory *memory, int64_t bytes) {
    int64_t taken = round_up(bytes, ALIGNMENT) + ALIGNMENT,
            shared = min_int(SHARED_BUFFER_BYTES, cap(memory->lease->device) / 8);
    memory->asked_for += taken;
    if (memory->filled + taken > memory->open.bytes) {
        if (taken > shared / 2)
            return (gpublas_scratch){add_buffer(memory, taken).memory, 0, bytes};
        memory->open = add_buffer(memory, shared);
        memory->filled = 0;
    }
    memory->filled += taken;
    return (gpublas_scratch){memory->open.memory, memory->filled - taken, bytes};
}

static struct host_block *add_host_block(struct job_memory *memory, int64_t bytes) {
    int64_t size = round_up(bytes + ALIGNMENT, HOST_BLOCK_BYTES);
    struct host_block *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    madvise(block, size, MADV_HUGEPAGE);
    *block = (struct host_block){memory->host_blocks, size, ALIGNMENT};
    return memory->host_blocks = block;
}

void *memory_on_host(struct job_memory *memory, int64_t bytes) {
    struct host_block *block = memory->host_blocks;
    if (!memory->lease->failure && (!block || block->filled + bytes > block->size) &&
        !(block = add_host_block(memory, bytes)))
        lease_fail(memory->lease, OUTCOME_NO_MEMORY, "the host is out of memory");
    if (memory->lease->failure || !block)
        return NULL;
    block->filled += round_up(bytes, ALIGNMENT);
    return (char *)block + block->filled - round_up(bytes, ALIGNMENT);
}

void memory_release_device(struct job_memory *memory) {
    struct device *device = memory->lease->device;
    while (memory->extra_count)
        device->plugin->release(device->handle, memory->extras[--memory->extra_count].memory);
    device->next_arena_bytes = memory->lease->failure ? 0 : memory->asked_for;
}

void memory_release_host(struct job_memory *memory) {
    for (struct host_block *block; (block = memory->host_blocks); munmap(block, block->size))
        memory->host_blocks = block->next;
}
