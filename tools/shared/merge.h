/* Reading back the reports that processes have written. */
#ifndef TOOLS_MERGE_H
#define TOOLS_MERGE_H

#include "report/summary.h"

/* Adds every report in a file, and returns how many there were. Exits with the cause if it is no such file.
 */
int merge_reports(FILE *in, const char *name, struct summary *summary);

/* The table, or why a program may have made no call. */
void print_merged(FILE *out, const struct summary *summary, int processes);

/* Exits if this build cannot merge reports. */
void require_merging(void);

#endif
