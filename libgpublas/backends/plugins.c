#include "backends/plugins.h"

#include "base/text.h"
#include "base/util.h"
#include "base/wait.h"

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

enum { MOST_BACKENDS = 64 };

/* What is known of these spares the program a process, or a look at every small call. */
static const struct our_plugin {
    const char *name;
    bool may_locate, is_cpu_library;
} our_plugins[] = {
    {"cublas", true, false}, {"opencl", false, false}, {"clblast", false, false}, {"openblas", false, true}};

static char home[PATH_MAX];
static struct backend backends[MOST_BACKENDS];
static int backend_count;
static struct lock ltdl_lock, cause_lock;

/* At load time, because the library's path may be relative to a folder that the program later leaves. */
__attribute__((constructor)) static void find_home(void) {
    Dl_info library;
    if (dladdr(home, &library) && realpath(library.dli_fname, home))
        *strrchr(home, '/') = '\0';
}

void plugins_set_home(const char *folder) {
    snprintf(home, sizeof home, "%s", folder);
}

const char *plugins_home(void) {
    return home;
}

static struct backend *find(const char *name) {
    for (int i = 0; i < backend_count; i++)
        if (strcasecmp(backends[i].name, name) == 0)
            return &backends[i];
    return NULL;
}

static const struct our_plugin *as_ours(const char *name) {
    for (int i = 0; i < COUNT_OF(our_plugins); i++)
        if (strcasecmp(name, our_plugins[i].name) == 0)
            return &our_plugins[i];
    return NULL;
}

/* With no folder, adds a name whose plugin is missing. Our own names always have room. */
static void add(const char *folder, const char *name) {
    const struct our_plugin *ours = as_ours(name);
    if (find(name) || strlen(name) >= LONGEST_BACKEND_NAME)
        return;
    if (!ours && backend_count >= MOST_BACKENDS - COUNT_OF(our_plugins)) {
        log_warning("ignoring some files in %s: at most %d plugins are known", folder, backend_count);
        return;
    }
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
    backend->may_locate = !ours || ours->may_locate;
    backend->is_cpu_library = ours && ours->is_cpu_library;
}

static void add_folder(const char *folder) {
    for (int i = 0; i < COUNT_OF(our_plugins); i++)
        add(folder, our_plugins[i].name);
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
        add(NULL, our_plugins[i].name);
}

int backends_known(void) {
    return backend_count;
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
    HOLD(&cause_lock);
    if (!backend->unavailable)
        vsnprintf(backend->cause, sizeof backend->cause, format, arguments);
    backend->unavailable = true;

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
            (plugin->list && plugin->open && plugin->allocate && plugin->release && plugin->upload &&
             plugin->download && plugin->run && plugin->poll && plugin->finish &&
             !plugin->run_step == !plugin->step_scratch && !plugin->locate == !plugin->await_program));
}

static void take_table(struct backend *backend, const gpublas_plugin_table *exported) {
    memcpy(&backend->table, exported, min_int((int64_t)exported->size, sizeof backend->table));
    if (is_complete(&backend->table))
        backend->plugin = &backend->table;
    else
        backend_give_up(backend, "%s leaves a required member of gpublas/plugin.h unset", backend->path);
}

static void open_module(struct backend *backend) {
    lt_dlhandle module = lt_dlinit() == 0 ? lt_dlopen(backend->path) : NULL;
    const gpublas_plugin_table *exported = module ? lt_dlsym(module, "gpublas_plugin") : NULL;
    if (!exported)
        backend_give_up(backend, "%s is not a gpublas plugin: %s", backend->path, lt_dlerror());
    else if (exported->abi != GPUBLAS_PLUGIN_ABI)
        backend_give_up(backend,
                        "%s has plugin ABI version %d, not %d; rebuild it as gpublas's changelog says",
                        backend->path, exported->abi, GPUBLAS_PLUGIN_ABI);
    else
        take_table(backend, exported);
}

/* libltdl is not thread-safe. Its user may be waiting for the loader, whose lock this thread holds if it is
 * in a constructor, so the wait is bounded. */
static void open_module_in_turn(struct backend *backend) {
    struct hold hold;
    for (double since = now(); !lock_try(&hold, &ltdl_lock); wait_a_moment(since))
        if (now() - since > 1)
            return;
    if (!backend->plugin)
        open_module(backend);
    lock_release(&hold);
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
    else
        open_module_in_turn(backend);
    return backend->plugin;
}
