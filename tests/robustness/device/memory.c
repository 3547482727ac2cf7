/* A buffer is known by an address that faults when touched. Its bytes are somewhere else. */
#include "device.h"

#include <string.h>
#include <sys/mman.h>

/* OpenBLAS reads a little past its operands. */
enum { SLACK = 1 << 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer {
    char *handle, *bytes;
    size_t size;
    int device;
    bool of_program, awaited;
} buffers[128], *const end = buffers + sizeof buffers / sizeof *buffers;

static char *map(size_t bytes, int protection) {
    char *mapping = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(mapping != MAP_FAILED, "the host has memory for the test");
    return mapping;
}

/* With no address, a free entry. */
static struct buffer *find(const void *address) {
    for (struct buffer *buffer = buffers; buffer < end; buffer++)
        if (address ? (uintptr_t)address - (uintptr_t)buffer->handle < buffer->size : !buffer->size)
            return buffer;
    return NULL;
}

static struct buffer look_up(const void *address) {
    pthread_mutex_lock(&lock);
    const struct buffer *found = address ? find(address) : NULL;
    struct buffer copy = found ? *found : (struct buffer){0};
    pthread_mutex_unlock(&lock);
    return copy;
}

void *memory_create(int device, size_t bytes, bool of_program) {
    struct buffer buffer = {map(bytes, PROT_NONE),
                            map(bytes + SLACK, PROT_READ | PROT_WRITE),
                            bytes,
                            device,
                            of_program,
                            !of_program};
    memset(buffer.bytes, 0xff, bytes);
    pthread_mutex_lock(&lock);
    struct buffer *entry = find(NULL);
    REQUIRE(entry, "few buffers are live");
    *entry = buffer;
    pthread_mutex_unlock(&lock);
    return buffer.handle;
}

size_t memory_destroy(void *handle) {
    pthread_mutex_lock(&lock);
    struct buffer *entry = find(handle);
    REQUIRE(handle && entry && entry->handle == handle, "only a live buffer is released");
    struct buffer buffer = *entry;
    *entry = (struct buffer){0};
    pthread_mutex_unlock(&lock);
    munmap(buffer.handle, buffer.size);
    munmap(buffer.bytes, buffer.size + SLACK);
    return buffer.size;
}

void *memory_place(int device, const void *data, size_t bytes) {
    void *handle = memory_create(device, bytes, true);
    memcpy(memory_resolve(device, handle, 0, NULL), data, bytes);
    return handle;
}

void memory_take_back(void *address, void *data) {
    struct buffer buffer = look_up(address);
    REQUIRE(buffer.of_program, "only the program's memory is taken back");
    memcpy(data, buffer.bytes, buffer.size);
    memory_destroy(address);
}

bool memory_is_of_program(const void *address) {
    return look_up(address).of_program;
}

int memory_locate(const void *address) {
    struct buffer buffer = look_up(address);
    return buffer.of_program ? buffer.device : GPUBLAS_HOST_MEMORY;
}

void memory_await_program(int device) {
    pthread_mutex_lock(&lock);
    for (struct buffer *buffer = buffers; buffer < end; buffer++)
        buffer->awaited |= buffer->device == device;
    pthread_mutex_unlock(&lock);
}

static const char *lowest(const struct access *access) {
    return access->start + (access->pitch < 0 ? (access->columns - 1) * access->pitch : 0);
}

static const char *highest(const struct access *access) {
    return access->start + (access->pitch > 0 ? (access->columns - 1) * access->pitch : 0) + access->width;
}

char *memory_resolve(int device, const void *memory, int64_t offset, const struct access *access) {
    struct buffer buffer = look_up(memory);
    REQUIRE(buffer.size && buffer.device == device, "memory belongs to this device");
    REQUIRE(buffer.of_program || memory == buffer.handle, "a handle is no address");
    char *start = buffer.bytes + ((const char *)memory - buffer.handle) + offset;
    if (!access)
        return start;
    struct access placed = *access;
    placed.start = start;
    REQUIRE(buffer.awaited, "the program's own work is awaited first");
    REQUIRE(lowest(&placed) >= buffer.bytes && highest(&placed) <= buffer.bytes + buffer.size,
            "accesses stay inside their buffer");
    return start;
}

/* Whether any column of `access` meets the bytes from `start` to `start + width`. */
static bool meets(const struct access *access, const char *start, int64_t width) {
    int64_t from = start - access->start;
    if (access->pitch <= 0)
        return start < highest(access) && lowest(access) < start + width;
    int64_t column = from < access->width ? 0 : (from - access->width) / access->pitch + 1;
    return column < access->columns && column * access->pitch < from + width;
}

bool accesses_conflict(const struct access *a, const struct access *b) {
    if (!a->start || !b->start || !(a->writes || b->writes) || highest(a) <= lowest(b) ||
        highest(b) <= lowest(a))
        return false;
    if (a->columns > b->columns)
        return accesses_conflict(b, a);
    for (int64_t column = 0; column < a->columns; column++)
        if (meets(b, a->start + column * a->pitch, a->width))
            return true;
    return false;
}
