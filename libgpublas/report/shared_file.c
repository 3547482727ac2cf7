#include "report/shared_file.h"

#include "base/log.h"
#include "base/util.h"
#include "base/wait.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const double PATIENCE_SECONDS = 3;

static bool remove_closing(int file, off_t size, const char *closing) {
    char found[16];
    ssize_t length = (ssize_t)strlen(closing);
    return length == 0 || (pread(file, found, length, size - length) == length &&
                           memcmp(found, closing, length) == 0 && ftruncate(file, size - length) == 0);
}

static bool ends_in_mid_line(const char *path, off_t size) {
    char last = '\n';
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_cut = file >= 0 && pread(file, &last, 1, size - 1) == 1 && last != '\n';
    if (file >= 0)
        close(file);
    return is_cut;
}

/* A pipe gets as long as its reader keeps reading. Returns the problem, or NULL. */
static const char *write_all(int file, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        struct pollfd room = {file, POLLOUT, 0};
        if (poll(&room, 1, (int)(1e3 * PATIENCE_SECONDS)) == 0 || room.revents & POLLERR)
            return "nobody is reading it";
        ssize_t written = write(file, text, left);
        if (written < 0 && errno != EAGAIN && errno != EINTR)
            return strerror(errno);
        text += max_int(written, 0);
        left -= max_int(written, 0);
    }
    return NULL;
}

/* Returns the problem, or NULL. */
static const char *append(int file, const char *path, const struct framing *framing, const char *text) {
    off_t size = lseek(file, 0, SEEK_END);
    if (size > 0 && !remove_closing(file, size, framing->closing))
        return "the file holds something else";
    const char *before = size <= 0                                            ? framing->opening
                         : framing->has_lines && ends_in_mid_line(path, size) ? "\n"
                                                                              : framing->separator;
    const char *parts[] = {before, text, framing->closing}, *problem = NULL;
    for (int i = 0; i < COUNT_OF(parts) && !problem; i++)
        problem = write_all(file, parts[i]);
    return problem;
}

/* Nothing here may block the program's exit: neither a FIFO, nor a process that has stopped with the lock. */
void shared_file_append(const char *path, const struct framing *framing, const char *text) {
    int file = open(
        path, (*framing->closing ? O_RDWR : O_WRONLY) | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0666);
    const char *problem = file >= 0 ? NULL : errno == ENXIO ? "nobody is reading it" : strerror(errno);
    if (file >= 0) {
        for (double since = now();
             flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && now() - since < PATIENCE_SECONDS;)
            wait_a_moment(since);
        problem = append(file, path, framing, text);
        /* Closing would not unlock if another thread has forked meanwhile. */
        flock(file, LOCK_UN);
        close(file);
    }
    if (problem)
        log_warning("cannot write the %s to %s: %s", framing->what, path, problem);
}
