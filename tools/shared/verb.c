#include "shared/verb.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libgpublas.so.0"

void die(int status, const char *format, ...) {
    show_progress(NULL);
    va_list arguments;
    va_start(arguments, format);
    fputs("gpublas: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

void show_progress(const char *format, ...) {
    if (!isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("\r\033[K", stderr);
    if (format)
        vfprintf(stderr, format, arguments);
    va_end(arguments);
}

const char *library_folder(void) {
    /* Relative to the command, installed or in the build tree. */
    static const char *const places[] = {LIBDIR_FROM_BINDIR, ".libs"};
    static char folder[PATH_MAX];
    char command[PATH_MAX], candidate[2 * PATH_MAX];
    if (*folder)
        return folder;
    if (!realpath("/proc/self/exe", command))
        die(EXIT_FAILURE, "cannot find my own path: %s", strerror(errno));
    *strrchr(command, '/') = '\0';
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        snprintf(candidate, sizeof candidate, "%s/%s/" LIBRARY, command, places[i]);
        if (realpath(candidate, folder)) {
            *strrchr(folder, '/') = '\0';
            return folder;
        }
    }
    die(EXIT_FAILURE, "cannot find %s/%s/" LIBRARY "; reinstall gpublas", command, places[0]);
}

const char *library_path(void) {
    static char path[PATH_MAX + sizeof LIBRARY];
    snprintf(path, sizeof path, "%s/" LIBRARY, library_folder());
    return path;
}
