/* gpublas-helper: the process that loads a device plugin and serves one device to one program. The library
 * starts it; see remote/channel.h. */
#include "backends/plugins.h"
#include "base/text.h"
#include "open.h"
#include "serve.h"

#include <dirent.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEARTBEAT_MILLISECONDS = 200 };

static struct channel *channel;

/* Whatever the plugin is doing, the helper ends with the program. A child of the program's that was forked
 * without handlers can keep the lifeline open, so the process is watched too. */
static void *watch_program(void *unused) {
    while (poll(&(struct pollfd){LIFELINE_DESCRIPTOR, POLLIN, 0}, 1, HEARTBEAT_MILLISECONDS) <= 0 &&
           kill(channel->program, 0) == 0)
        channel->heartbeat++;
    _exit(EXIT_SUCCESS);
    return unused;
}

static void keep_warning(const char *line) {
    text_append(channel->warnings, sizeof channel->warnings, "%s\n", line);
}

static void close_inherited_files(void) {
    DIR *files = opendir("/proc/self/fd");
    for (const struct dirent *file; files && (file = readdir(files));) {
        int number = text_leading_number(file->d_name, 0, 0);
        if (number > STDERR_FILENO && number != LIFELINE_DESCRIPTOR && number != dirfd(files))
            close(number);
    }
    if (files)
        closedir(files);
}

/* The helper is in the plugins' folder, which is in the library's. */
static void find_home(char *own_path) {
    for (int level = 0; level < 2 && strrchr(own_path, '/'); level++)
        *strrchr(own_path, '/') = '\0';
    plugins_set_home(own_path);
}

static bool map_channel(void) {
    struct stat facts;
    if (fstat(CHANNEL_DESCRIPTOR, &facts) != 0 || facts.st_size != RING_OFFSET + LARGEST_RING)
        return false;
    channel = mmap(NULL, facts.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_DESCRIPTOR, 0);
    return channel != MAP_FAILED && channel->size == sizeof *channel &&
           strcmp(channel->version, PACKAGE_VERSION) == 0;
}

int main(int argc, char **argv) {
    static char own_path[PATH_MAX];
    if (argc != 1 || !map_channel()) {
        fputs(HELPER_FILE " is started by the libgpublas of its own version, not by hand\n", stderr);
        return EXIT_FAILURE;
    }
    close_inherited_files();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Its naps between polls are a few microseconds long. */
    prctl(PR_SET_TIMERSLACK, 1000);
    snprintf(own_path, sizeof own_path, "%s", argv[0]);
    find_home(own_path);
    log_redirect(keep_warning);
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch_program, NULL) != 0)
        return EXIT_FAILURE;
    struct device *device = open_as_ordered(channel);
    /* The program's folder may be on a file system that someone wants to unmount. */
    if (device && chdir("/") == 0)
        serve(channel, device);
    /* Drivers can crash or linger in their exit handlers. */
    _exit(EXIT_SUCCESS);
}
