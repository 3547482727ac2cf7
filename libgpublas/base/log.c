#include "base/log.h"

#include "base/util.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { LONGEST_LINE = 1024 };

static _Atomic enum log_level current_level = LOG_WARN;

static void (*receiver)(const char *line);

void log_redirect(void (*receive)(const char *line)) {
    receiver = receive;
}

void log_set_level(enum log_level level) {
    current_level = level;
}

/* A full table silences further warnings, which also bounds the noise. */
static bool is_new(const char *line) {
    static _Atomic uint64_t printed[128];
    uint64_t hash = HASH_START;
    for (; *line; line++)
        hash = hash_add(hash, (unsigned char)*line);
    for (int i = 0; i < COUNT_OF(printed); i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&printed[i], &found, hash))
            return true;
        if (found == hash)
            break;
    }
    return false;
}

static void print(bool only_once, const char *format, va_list arguments) {
    char line[LONGEST_LINE];
    vsnprintf(line, sizeof line, format, arguments);
    for (char *c = line; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    if (only_once && !is_new(line))
        return;
    if (receiver)
        receiver(line);
    else /* dprintf takes no stdio lock, which a forked child could find held. */
        dprintf(STDERR_FILENO, "gpublas: %s\n", line);
}

void log_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(false, format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...) {
    if (current_level == LOG_OFF)
        return;
    va_list arguments;
    va_start(arguments, format);
    print(true, format, arguments);
    va_end(arguments);
}
