#include "report/shared_file.h"

#include "base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static bool remove_closing(int file, off_t size, const char *closing) {
    char found[16];
    ssize_t length = (ssize_t)strlen(closing);
    return length == 0 || (pread(file, found, length, size - length) == length &&
                           memcmp(found, closing, length) == 0 && ftruncate(file, size - length) == 0);
}

/* Returns the problem, or NULL. */
static const char *append(int file, const struct framing *framing, const char *text) {
    off_t size = lseek(file, 0, SEEK_END);
    if (size > 0 && !remove_closing(file, size, framing->closing))
        return "the file holds something else";
    if (dprintf(file, "%s%s%s", size > 0 ? framing->separator : framing->opening, text, framing->closing) < 0)
        return strerror(errno);
    return NULL;
}

void shared_file_append(const char *path, const struct framing *framing, const char *text) {
    int file = open(path, (*framing->closing ? O_RDWR : O_WRONLY) | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    const char *problem = file < 0 ? strerror(errno) : NULL;
    if (file >= 0) {
        flock(file, LOCK_EX);
        problem = append(file, framing, text);
        /* Closing would not unlock if another thread has forked meanwhile. */
        flock(file, LOCK_UN);
        close(file);
    }
    if (problem)
        log_warning("cannot write the %s to %s: %s", framing->what, path, problem);
}
