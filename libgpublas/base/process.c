#include "base/process.h"

#include "base/team.h"
#include "base/util.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Bounds the wait of an exit that itself blocks a driver, as one from inside a constructor does. */
enum { LONGEST_EXIT_WAIT_SECONDS = 20 };

static pthread_mutex_t walk_lock = PTHREAD_MUTEX_INITIALIZER;

static void begin_walk(void) {
    pthread_mutex_lock(&walk_lock);
}

static void end_walk(void) {
    pthread_mutex_unlock(&walk_lock);
}

/* fork waits for the walk. A child would otherwise find the loader's list locked for good. */
static void walk_objects(int (*visit)(struct dl_phdr_info *object, size_t size, void *context),
                         void *context) {
    begin_walk();
    dl_iterate_phdr(visit, context);
    end_walk();
}

struct address_search {
    const void *address;
    struct extent found;
};

static int match_address(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    struct address_search *search = context;
    int64_t start = INT64_MAX, end = 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_LOAD) {
            start = least(start, (int64_t)segment->p_vaddr);
            end = most(end, (int64_t)(segment->p_vaddr + segment->p_memsz));
        }
    struct extent extent = {object->dlpi_addr + start, most(end - start, 0)};
    if (extent_holds(extent, search->address))
        search->found = extent;
    return search->found.size != 0;
}

struct extent process_object_at(const void *address) {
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

bool process_inside_loader(void) {
    struct extent loader = process_object_at((void *)_r_debug.r_brk);
    void *frames[512];
    for (int i = backtrace(frames, COUNT_OF(frames)); i-- > 0;)
        if (extent_holds(loader, frames[i]))
            return true;
    return false;
}

static void *accept_cuda(const char *name, void *found) {
    return strstr(name, "libcuda.so") || strstr(name, "libcudart") ? found : NULL;
}

bool process_keeps_cuda_unstarted(void) {
    enum { CUDA_ERROR_NOT_INITIALIZED = 3 };
    int count;
    if (!process_find_library(accept_cuda, &count))
        return false;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!driver)
        return true;
    int (*count_devices)(int *) = dlsym(driver, "cuDeviceGetCount");
    bool unstarted = count_devices && count_devices(&count) == CUDA_ERROR_NOT_INITIALIZED;
    dlclose(driver);
    return unstarted;
}

static atomic_bool exiting;
static atomic_int threads_in_drivers;
static _Thread_local int own_entries;

bool process_enter_driver(void) {
    threads_in_drivers++;
    own_entries++;
    if (!exiting)
        return true;
    process_leave_driver();
    return false;
}

void process_leave_driver(void) {
    own_entries--;
    threads_in_drivers--;
}

bool process_is_exiting(void) {
    return exiting;
}

static void await_drivers(void) {
    if (atomic_exchange(&exiting, true))
        return;
    for (double since = now(); threads_in_drivers > own_entries && now() - since < LONGEST_EXIT_WAIT_SECONDS;)
        thread_idle(since);
}

void process_guard_exit(void) {
    atexit(await_drivers);
}

static void await_drivers_at_thread_exit(void *unused) {
    (void)unused;
    await_drivers();
}

static void forget_other_threads(void) {
    threads_in_drivers = own_entries;
    end_walk();
}

extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *object);
extern void *__dso_handle;

/* exit() runs its thread's thread-local destructors before any handler, even one that a driver which is still
 * starting has just registered. The main thread's run at no other time. */
__attribute__((constructor)) static void watch_main_thread(void) {
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(await_drivers_at_thread_exit, NULL, &__dso_handle);
    pthread_atfork(begin_walk, end_walk, forget_other_threads);
}
