/* This process's counters, and their report at exit. */
#ifndef GPUBLAS_REPORT_COUNTERS_H
#define GPUBLAS_REPORT_COUNTERS_H

#include <gpublas.h>

void counters_add(const gpublas_counter *counter);
void counters_note_host(const char *path);
size_t counters_read(gpublas_counter *counters, size_t capacity);
void counters_reset(void);

#endif
