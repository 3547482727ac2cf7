#include "report/tally.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *first, const void *second) {
    const gpublas_counter *a = first, *b = second;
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

/* One allocation holds the counter and its strings. */
static gpublas_counter *copy_of(const gpublas_counter *counter) {
    gpublas_counter *copy = malloc(sizeof *copy + strlen(counter->routine) + strlen(counter->backend) +
                                   strlen(counter->device) + strlen(counter->reason) + 4);
    if (!copy)
        return NULL;
    *copy = *counter;
    char *text = (char *)(copy + 1);
    const char **strings[] = {&copy->routine, &copy->backend, &copy->device, &copy->reason, NULL};
    for (const char ***string = strings; *string; string++) {
        const char *original = **string;
        **string = text;
        text = stpcpy(text, original) + 1;
    }
    return copy;
}

void tally_add(struct tally *tally, const gpublas_counter *counter) {
    gpublas_counter **found = tfind(counter, &tally->tree, compare);
    if (found) {
        (*found)->count += counter->count;
        (*found)->seconds += counter->seconds;
        (*found)->flops += counter->flops;
        (*found)->seconds_saved += counter->seconds_saved;
        return;
    }
    gpublas_counter *copy = copy_of(counter);
    if (copy && tsearch(copy, &tally->tree, compare))
        tally->count++;
    else
        free(copy);
}

struct walk {
    void (*visit)(const gpublas_counter *counter, void *context);
    void *context;
};

static void visit_in_order(const void *node, VISIT when, void *context) {
    const struct walk *walk = context;
    if (when == postorder || when == leaf)
        walk->visit(*(gpublas_counter *const *)node, walk->context);
}

void tally_each(const struct tally *tally, void (*visit)(const gpublas_counter *counter, void *context),
                void *context) {
    twalk_r(tally->tree, visit_in_order, &(struct walk){visit, context});
}

void tally_clear(struct tally *tally) {
    tdestroy(tally->tree, free);
    *tally = (struct tally){0};
}
