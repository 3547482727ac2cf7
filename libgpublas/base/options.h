/* The GPUBLAS_* variables. */
#ifndef GPUBLAS_BASE_OPTIONS_H
#define GPUBLAS_BASE_OPTIONS_H

#include "base/log.h"

#include <stdbool.h>
#include <stdint.h>

enum { MOST_DEVICES = 16, MOST_THREADS = 256, NO_MIN_SIZE = -1 };

/* Unset options are NULL or 0, except where noted. */
struct options {
    const char *backend; /* route/rules.c reads it, since it names routines and plugins */
    int64_t min_size;    /* or NO_MIN_SIZE */
    int devices[MOST_DEVICES], device_count;
    int64_t device_memory;
    int64_t threads;
    const char *cpu_library, *plugin_path;
    enum log_level log;
    bool report_to_stderr;
    char *report_path, *trace_path; /* absolute, since the program may change folder */
};

struct option_row {
    const char *name, *values, *when_unset, *meaning;
    /* Gets trimmed, non-empty text that it may change and keep. Sets nothing when it fails. */
    bool (*parse)(char *text, struct options *options);
};

/* Ends with a row of NULLs. */
extern const struct option_row option_table[];

/* Reads the environment on first use and warns about what it cannot use. */
const struct options *options(void);

#endif
