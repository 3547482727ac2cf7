#include "report/tally.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct row {
    struct row *next;
    gpublas_counter counter;
    char strings[];
};

static int compare(const gpublas_counter *a, const gpublas_counter *b) {
    int order = strcmp(a->routine, b->routine);
    if (!order)
        order = (a->size > b->size) - (a->size < b->size);
    if (!order)
        order = strcmp(a->backend, b->backend);
    if (!order)
        order = strcmp(a->reason, b->reason);
    if (!order)
        order = strcmp(a->device, b->device);
    return order ? order : (a->devices > b->devices) - (a->devices < b->devices);
}

static struct row *row_of(const gpublas_counter *counter, struct row *next) {
    struct row *row = malloc(sizeof *row + strlen(counter->routine) + strlen(counter->backend) +
                             strlen(counter->device) + strlen(counter->reason) + 4);
    if (!row)
        return NULL;
    row->next = next;
    row->counter = *counter;
    char *text = row->strings;
    const char **strings[] = {&row->counter.routine, &row->counter.backend, &row->counter.device,
                              &row->counter.reason, NULL};
    for (const char ***string = strings; *string; string++) {
        const char *original = **string;
        **string = text;
        text = stpcpy(text, original) + 1;
    }
    return row;
}

void tally_add(struct tally *tally, const gpublas_counter *counter) {
    struct row **link = &tally->first;
    int order = 1;
    while (*link && (order = compare(&(*link)->counter, counter)) < 0)
        link = &(*link)->next;
    if (order == 0) {
        gpublas_counter *found = &(*link)->counter;
        found->count += counter->count;
        found->seconds += counter->seconds;
        found->flops += counter->flops;
        found->seconds_saved += counter->seconds_saved;
        return;
    }
    struct row *row = row_of(counter, *link);
    if (!row)
        return;
    /* A signal handler may exit, and so write the report, at any point. */
    atomic_signal_fence(memory_order_release);
    *link = row;
    tally->count++;
}

void tally_each(const struct tally *tally, void (*visit)(const gpublas_counter *counter, void *context),
                void *context) {
    for (const struct row *row = tally->first; row; row = row->next)
        visit(&row->counter, context);
}

void tally_clear(struct tally *tally) {
    struct row *row = tally->first;
    *tally = (struct tally){0};
    for (struct row *next; row; row = next) {
        next = row->next;
        free(row);
    }
}
