#include "backends/plugins.h"

#include "base/process.h"
#include "base/text.h"
#include "base/util.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <ltdl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BACKENDS = 32 };

static const char *const our_plugins[] = {"cublas", "opencl", "clblast", "openblas"};

static char home[PATH_MAX];
static struct backend backends[MOST_BACKENDS];
static int backend_count;
static pthread_mutex_t ltdl_lock = PTHREAD_MUTEX_INITIALIZER, cause_lock = PTHREAD_MUTEX_INITIALIZER;

static void release_locks(void) {
    ltdl_lock = cause_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

/* At load time, because the library's path may be relative to a folder that the program later leaves. */
__attribute__((constructor)) static void find_home(void) {
    Dl_info library;
    if (dladdr(home, &library) && realpath(library.dli_fname, home))
        *strrchr(home, '/') = '\0';
    pthread_atfork(NULL, NULL, release_locks);
}

void plugins_set_home(const char *folder) {
    snprintf(home, sizeof home, "%s", folder);
}

static struct backend *find(const char *name) {
    for (int i = 0; i < backend_count; i++)
        if (strcasecmp(backends[i].name, name) == 0)
            return &backends[i];
    return NULL;
}

/* With no folder, adds a name whose plugin is missing. */
static void add(const char *folder, const char *name) {
    if (find(name) || backend_count == MOST_BACKENDS || strlen(name) >= LONGEST_BACKEND_NAME)
        return;
    char *path = NULL;
    if (folder && asprintf(&path, "%s/%s.so", folder, name) < 0)
        return;
    if (path && access(path, F_OK) != 0) {
        free(path);
        return;
    }
    struct backend *backend = &backends[backend_count++];
    snprintf(backend->name, sizeof backend->name, "%s", name);
    backend->path = path;
}

static void add_folder(const char *folder) {
    for (int i = 0; i < COUNT_OF(our_plugins); i++)
        add(folder, our_plugins[i]);
    struct dirent **files = NULL;
    int count = scandir(folder, &files, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *suffix = strchr(files[i]->d_name, '.');
        if (suffix && suffix != files[i]->d_name && strcmp(suffix, ".so") == 0) {
            *suffix = '\0';
            add(folder, files[i]->d_name);
        }
        free(files[i]);
    }
    free(files);
}

static void scan(void) {
    char *list = options()->plugin_path ? strdup(options()->plugin_path) : NULL;
    for (char *rest = list; rest;) {
        const char *folder = text_trim(strsep(&rest, ":"));
        if (*folder == '/' && access(folder, R_OK) == 0)
            add_folder(folder);
        else if (*folder)
            log_warning("ignoring %s in GPUBLAS_PLUGIN_PATH; expected the absolute path of a readable folder",
                        folder);
    }
    free(list);
    char installed[sizeof home + 16];
    snprintf(installed, sizeof installed, "%s/gpublas", home);
    if (*home == '/')
        add_folder(installed);
    for (int i = 0; i < COUNT_OF(our_plugins); i++)
        add(NULL, our_plugins[i]);
}

struct backend *backend_at(int index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, scan);
    return index < backend_count ? &backends[index] : NULL;
}

struct backend *backend_named(const char *name) {
    return backend_at(0) ? find(name) : NULL;
}

void backend_give_up(struct backend *backend, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&cause_lock);
    if (!backend->unavailable)
        vsnprintf(backend->cause, sizeof backend->cause, format, arguments);
    backend->unavailable = true;
    pthread_mutex_unlock(&cause_lock);
    va_end(arguments);
}

void backend_warn_unavailable(struct backend *backend, const char *cause) {
    if (!atomic_exchange(&backend->cause_was_told, true))
        log_warning("%s cannot run, so its calls stay on the host: %s", backend->name, cause);
}

/* The loader dies of SIGBUS on a truncated file. The section table is the last thing in a whole one. */
static bool is_truncated(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ElfW(Ehdr) header;
    struct stat status;
    bool truncated = read(file, &header, sizeof header) == sizeof header &&
                     memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && fstat(file, &status) == 0 &&
                     header.e_shoff + (size_t)header.e_shnum * header.e_shentsize > (size_t)status.st_size;
    close(file);
    return truncated;
}

static bool is_complete(const gpublas_plugin_table *plugin) {
    return plugin->error &&
           (plugin->open_library ||
            (plugin->list && plugin->open && plugin->allocate && plugin->release && plugin->allocate_pinned &&
             plugin->upload && plugin->download && plugin->run && plugin->poll && plugin->finish));
}

static void open_module(struct backend *backend) {
    lt_dlhandle module = lt_dlinit() == 0 ? lt_dlopen(backend->path) : NULL;
    const gpublas_plugin_table *plugin = module ? lt_dlsym(module, "gpublas_plugin") : NULL;
    if (!plugin)
        backend_give_up(backend, "%s is not a gpublas plugin: %s", backend->path, lt_dlerror());
    else if (plugin->abi != GPUBLAS_PLUGIN_ABI)
        backend_give_up(backend, "%s has plugin ABI version %d, not %d; rebuild it", backend->path,
                        plugin->abi, GPUBLAS_PLUGIN_ABI);
    else if (!is_complete(plugin))
        backend_give_up(backend, "%s leaves a required function of gpublas/plugin.h unset", backend->path);
    else
        backend->plugin = plugin;
}

/* libltdl is not thread-safe. Its user may be waiting for the loader, so a thread inside the loader cannot
 * wait. */
static bool lock_ltdl(void) {
    return pthread_mutex_trylock(&ltdl_lock) == 0 ||
           (!process_inside_loader() && pthread_mutex_lock(&ltdl_lock) == 0);
}

const gpublas_plugin_table *backend_load(struct backend *backend) {
    if (backend->plugin || backend->unavailable)
        return backend->plugin;
    if (!backend->path)
        backend_give_up(backend,
                        "the plugin is not in %s/gpublas; install it, or what configure needs to build it",
                        home);
    else if (is_truncated(backend->path))
        backend_give_up(backend, "%s is truncated; reinstall it", backend->path);
    /* libltdl binds lazily and calls every failure "file not found", so the loader is asked first. */
    else if (!dlopen(backend->path, RTLD_NOW | RTLD_LOCAL))
        backend_give_up(backend, "%s", dlerror());
    else if (lock_ltdl()) {
        if (!backend->plugin)
            open_module(backend);
        pthread_mutex_unlock(&ltdl_lock);
    }
    return backend->plugin;
}

bool backend_locates(struct backend *backend) {
    return backend && backend_load(backend) && backend->plugin->locate;
}
