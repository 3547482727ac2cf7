#include "remote/spawn.h"

#include "remote/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 256 << 10 };

struct launch {
    const char *path;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    char **environment;
    int process, error;
};

/* In the helper, gpublas would catch the BLAS calls of the plugins themselves. */
static char *without_our_preload(const char *variable, char *to) {
    const char *value = strchr(variable, '=') + 1;
    char *end = mempcpy(to, variable, value - variable);
    for (size_t length; *value; value += length) {
        length = strcspn(value, ": ");
        length += value[length] != '\0';
        if (!memmem(value, length, "libgpublas", strlen("libgpublas")))
            end = mempcpy(end, value, length);
    }
    *end = '\0';
    return to;
}

/* One allocation. */
static char **copy_environment(void) {
    const char *preload = NULL;
    size_t count = 0;
    for (; environ && environ[count]; count++)
        if (strncmp(environ[count], "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0)
            preload = environ[count];
    char **copy = calloc(1, (count + 1) * sizeof *copy + (preload ? strlen(preload) + 1 : 0));
    for (size_t i = 0; copy && i < count && environ[i]; i++)
        copy[i] = preload && environ[i] == preload ? without_our_preload(preload, (char *)(copy + count + 1))
                                                   : environ[i];
    return copy;
}

/* The helper closes all later descriptors itself. */
static int prepare(struct launch *launch, int channel, int lifeline) {
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_setsigdefault(&launch->attributes, &all);
    posix_spawnattr_setsigmask(&launch->attributes, &none);
    posix_spawnattr_setflags(&launch->attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    bool failed = !launch->environment ||
                  posix_spawn_file_actions_adddup2(&launch->actions, channel, CHANNEL_DESCRIPTOR) ||
                  posix_spawn_file_actions_adddup2(&launch->actions, lifeline, LIFELINE_DESCRIPTOR);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        failed |= posix_spawn_file_actions_addopen(&launch->actions, standard, "/dev/null", O_RDWR, 0);
    return failed ? ENOMEM : 0;
}

__attribute__((no_sanitize("address", "thread"))) static int run_intermediate(void *context) {
    struct launch *launch = context;
    launch->error = posix_spawn(&launch->process, launch->path, &launch->actions, &launch->attributes,
                                (char *[]){(char *)launch->path, NULL}, launch->environment);
    return 0;
}

/* glibc's own name for clone, which the sanitizers do not take for a fork. */
extern __typeof__(clone) __clone;

/* An intermediate process starts the helper and ends, which orphans it. Having no exit signal, the
 * intermediate causes no SIGCHLD and is invisible to wait. It shares our memory, so it must run none of the
 * program's handlers. */
static void launch_through_intermediate(struct launch *launch) {
    char *stack =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
        launch->error = errno;
        return;
    }
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    launch->error = ECHILD;
    int intermediate = __clone(run_intermediate, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, launch);
    if (intermediate < 0)
        launch->error = errno;
    else
        waitpid(intermediate, NULL, __WCLONE);
    munmap(stack, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

int spawn_detached(const char *path, int channel, int lifeline) {
    struct launch launch = {.path = path, .environment = copy_environment()};
    posix_spawn_file_actions_init(&launch.actions);
    posix_spawnattr_init(&launch.attributes);
    launch.error = prepare(&launch, channel, lifeline);
    if (!launch.error)
        launch_through_intermediate(&launch);
    posix_spawn_file_actions_destroy(&launch.actions);
    posix_spawnattr_destroy(&launch.attributes);
    free(launch.environment);
    return launch.error ? -launch.error : launch.process;
}
