/* Ways for a thread to wait. */
#ifndef GPUBLAS_BASE_WAIT_H
#define GPUBLAS_BASE_WAIT_H

#include <stdatomic.h>
#include <stdbool.h>

/* Longer than the gaps inside a transfer and between back-to-back calls. Waking a thread costs about as much.
 */
#define SPIN_SECONDS 200e-6

/* How long to sleep before looking again at something that has been awaited since this time. */
double wait_nap_seconds(double since);

/* One round of waiting for something that has no wake-up call: spins at first, later sleeps ever longer. */
void wait_a_moment(double since);

/* Sleeps for at most `seconds` if `*word` equals `value`. The word may be shared with another process. */
void wait_while_equal(atomic_uint *word, unsigned value, double seconds);
void wait_wake_all(atomic_uint *word);

#endif
