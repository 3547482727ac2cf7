/* The program's end of its connection to one helper process. One thread at a time may use it. */
#ifndef GPUBLAS_REMOTE_HELPER_H
#define GPUBLAS_REMOTE_HELPER_H

#include "remote/channel.h"

#include <sys/types.h>

struct helper {
    struct channel *channel; /* NULL when there is no helper */
    int process, lifeline;
    ino_t lifeline_identity; /* the program may close the descriptor, and reuse its number */
    double started_at;
    char cause[LONGEST_CAUSE]; /* of the last failure */
    bool has_failed;
    /* For noticing a hang. */
    double patience, checked_at, without_heartbeat, without_progress;
    unsigned heartbeat, progress;
};

/* Returns at once, with false and a cause if no process could be started. `home` is the library's folder. */
bool helper_start(struct helper *helper, const char *home, const struct order *order);

/* Does not wait for the helper to end. */
void helper_stop(struct helper *helper);

/* In a forked child: lets go of the parent's helper. */
void helper_forget(struct helper *helper);

/* False, with a cause, once the helper has ended or hung. Only time spent in asking counts toward a hang. */
bool helper_is_alive(struct helper *helper);

/* Prints the warnings that the helper has collected while starting. */
void helper_print_warnings(const struct helper *helper);

/* These surround a call's work, which should take about `seconds`. The first fails if the helper has left. */
bool helper_begin_use(struct helper *helper, double seconds, bool may_spin);
void helper_end_use(struct helper *helper);

/* Makes sure that the helper looks at its queue. */
void helper_wake(const struct helper *helper);

static inline char *helper_ring(const struct helper *helper) {
    return (char *)helper->channel + RING_OFFSET;
}

#endif
