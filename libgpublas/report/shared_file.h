/* Adding to a file that other processes add to as well. */
#ifndef GPUBLAS_REPORT_SHARED_FILE_H
#define GPUBLAS_REPORT_SHARED_FILE_H

#include <stdbool.h>

/* The file is `opening`, the texts with `separator` between them, and `closing`. */
struct framing {
    const char *what, *opening, *separator, *closing;
    bool has_lines; /* a text starts a line, even after one that was cut short */
};

/* Warns when it cannot. */
void shared_file_append(const char *path, const struct framing *framing, const char *text);

#endif
