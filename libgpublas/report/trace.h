/* The timeline of GPUBLAS_TRACE, in the Trace Event format. */
#ifndef GPUBLAS_REPORT_TRACE_H
#define GPUBLAS_REPORT_TRACE_H

enum { THIS_THREAD = 0 };

/* The time, or 0 when no trace is being taken. */
double trace_clock(void);

/* The track of one of a device's queues. */
int trace_queue_track(int device, int queue);

/* Records from `start` until now and returns now; does nothing for a start of 0. `name` must be a constant.
 */
double trace_span(const char *name, int track, double start);

#endif
