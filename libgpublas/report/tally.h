/* A set of counters, in a fixed order. Not thread-safe. */
#ifndef GPUBLAS_REPORT_TALLY_H
#define GPUBLAS_REPORT_TALLY_H

#include <gpublas.h>

struct tally {
    struct row *first;
    size_t count;
};

/* Adds to the counter with the same key, or keeps a copy of this one. */
void tally_add(struct tally *tally, const gpublas_counter *counter);
void tally_each(const struct tally *tally, void (*visit)(const gpublas_counter *counter, void *context),
                void *context);
void tally_clear(struct tally *tally);

#endif
