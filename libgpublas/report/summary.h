/* The two forms of a report. Call them in the C locale. */
#ifndef GPUBLAS_REPORT_SUMMARY_H
#define GPUBLAS_REPORT_SUMMARY_H

#include "report/tally.h"

#include <stdio.h>

enum { REPORT_VERSION = 1 };

struct summary {
    struct tally tally;
    char host_blas[1024]; /* paths, joined by " + " */
    int pid;              /* 0 for several processes */
};

void summary_add_host(struct summary *summary, const char *path);
void summary_write_table(FILE *out, const struct summary *summary);
void summary_write_json(FILE *out, const struct summary *summary);

#endif
