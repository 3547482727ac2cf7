#include "base/process.h"

#include "base/util.h"

#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* fork waits for a walk. A child would otherwise find the loader's list locked for good. */
static pthread_mutex_t walk_lock = PTHREAD_MUTEX_INITIALIZER;

static void begin_walk(void) {
    pthread_mutex_lock(&walk_lock);
}

static void end_walk(void) {
    pthread_mutex_unlock(&walk_lock);
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(begin_walk, end_walk, end_walk);
}

static void walk_objects(int (*visit)(struct dl_phdr_info *object, size_t size, void *context),
                         void *context) {
    begin_walk();
    dl_iterate_phdr(visit, context);
    end_walk();
}

struct address_search {
    const void *address;
    struct object found;
};

static int match_address(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    struct address_search *search = context;
    struct object object = {.name = info->dlpi_name, .base = info->dlpi_addr};
    int64_t start = INT64_MAX, end = 0;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD) {
            start = min_int(start, (int64_t)segment->p_vaddr);
            end = max_int(end, (int64_t)(segment->p_vaddr + segment->p_memsz));
        } else if (segment->p_type == PT_GNU_RELRO)
            object.read_only = (struct extent){object.base + segment->p_vaddr, segment->p_memsz};
        else if (segment->p_type == PT_DYNAMIC)
            object.dynamic = (const void *)(object.base + segment->p_vaddr);
    object.extent = (struct extent){object.base + start, max_int(end - start, 0)};
    if (extent_holds(object.extent, search->address))
        search->found = object;
    return search->found.extent.size != 0;
}

struct object process_object_at(const void *address) {
    struct address_search search = {.address = address};
    walk_objects(match_address, &search);
    return search.found;
}

static int write_name(struct dl_phdr_info *object, size_t size, void *out) {
    (void)size;
    if (*object->dlpi_name)
        fwrite(object->dlpi_name, strlen(object->dlpi_name) + 1, 1, out);
    return 0;
}

void *process_find_library(void *(*accept)(const char *name, void *context), void *context) {
    /* The names are copied first: calling dlopen from inside dl_iterate_phdr can deadlock. */
    char *names = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&names, &size);
    if (!out)
        return NULL;
    walk_objects(write_name, out);
    fclose(out);
    void *found = NULL;
    for (size_t at = 0; at < size && !found; at += strlen(names + at) + 1)
        found = accept(names + at, context);
    free(names);
    return found;
}

bool process_is_gpu_runtime(const char *path) {
    static const char *const runtimes[] = {"libcuda.so", "libcudart", "libamdhip64.so", "libze_loader.so"};
    for (int i = 0; i < COUNT_OF(runtimes); i++)
        if (strncmp(basename(path), runtimes[i], strlen(runtimes[i])) == 0)
            return true;
    return false;
}

struct runtime_search {
    unsigned long long loads; /* at the last walk */
    bool found, is_walking;
};

/* Stops at the first object unless libraries have been loaded since the last walk. */
static int find_gpu_runtime(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    struct runtime_search *search = context;
    search->is_walking |= search->loads != object->dlpi_adds;
    search->loads = object->dlpi_adds;
    search->found |= search->is_walking && process_is_gpu_runtime(object->dlpi_name);
    return search->found || !search->is_walking;
}

bool process_has_gpu_runtime(void) {
    static _Thread_local struct runtime_search search;
    search.is_walking = false;
    if (!search.found)
        walk_objects(find_gpu_runtime, &search);
    return search.found;
}
