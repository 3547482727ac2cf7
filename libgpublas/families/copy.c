/* Strided copies, on the worker threads. NumPy transposes a matrix with one such call for each column. */
#include "base/cpu_budget.h"
#include "base/options.h"
#include "base/pool.h"
#include "family.h"

#include <stdlib.h>
#include <string.h>

/* Threads pay in a run of calls on neighbouring columns, where each keeps the same cache lines and page
 * translations, or else in one very long call. */
enum { SHORTEST_IN_A_RUN = 768, SHORTEST_ALONE = 1 << 18, SHORTEST_PART = 128, PREFETCH_DISTANCE = 24 };
/* How long a part is left for its own worker. */
static const double PATIENCE_SECONDS = 10e-6;

struct copying {
    const char *from;
    char *to;
    int64_t length, size, from_step, to_step; /* the last three in bytes */
};

static struct copying copying_of(const struct call *call) {
    int64_t length = max_int(call_integer(call, ARG_n), 0), size = type_size(call->type);
    struct copying copying = {call->at[ARG_a],
                              call->at[ARG_c],
                              length,
                              size,
                              call_integer(call, ARG_lda) * size,
                              call_integer(call, ARG_ldc) * size};
    copying.from += min_int(copying.from_step, 0) * (1 - length);
    copying.to += min_int(copying.to_step, 0) * (1 - length);
    return copying;
}

static inline void copy_elements(struct copying c, size_t size, int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++) {
        int64_t ahead = min_int(i + PREFETCH_DISTANCE, end - 1);
        __builtin_prefetch(c.from + ahead * c.from_step, 0, 2);
        __builtin_prefetch(c.to + ahead * c.to_step, 1, 2);
        memmove(c.to + i * c.to_step, c.from + i * c.from_step, size);
    }
}

/* A constant size makes each element one instruction. */
static void copy_range(const struct copying *copying, int64_t first, int64_t end) {
    if (copying->size == sizeof(float))
        copy_elements(*copying, sizeof(float), first, end);
    else if (copying->size == sizeof(double))
        copy_elements(*copying, sizeof(double), first, end);
    else
        copy_elements(*copying, sizeof(scalar), first, end);
}

struct sharing {
    struct copying copying;
    int64_t parts;
    struct {
        _Alignas(64) atomic_bool is_taken;
    } * claims;
};

static void copy_part(const struct sharing *sharing, int64_t part) {
    int64_t length = sharing->copying.length;
    if (part < sharing->parts && !atomic_exchange(&sharing->claims[part].is_taken, true))
        copy_range(&sharing->copying, length * part / sharing->parts, length * (part + 1) / sharing->parts);
}

static void copy_own_part(void *context) {
    const struct sharing *sharing = context;
    copy_part(sharing, pool_worker_number());
    if (pool_worker_number() != 0)
        return;
    double since = now();
    for (int64_t part = 1; part < sharing->parts; part++)
        while (!sharing->claims[part].is_taken)
            if (now() - since > PATIENCE_SECONDS)
                copy_part(sharing, part);
}

static bool can_be_split(const struct copying *c) {
    uintptr_t from = (uintptr_t)c->from, to = (uintptr_t)c->to;
    return c->from_step > 0 && c->to_step > 0 &&
           (from + c->length * c->from_step <= to + c->from_step - c->size ||
            to + c->length * c->to_step <= from + c->to_step - c->size);
}

static bool continues_a_run(const struct copying *copying) {
    static _Thread_local uintptr_t last;
    uintptr_t strided = (uintptr_t)(copying->from_step > copying->to_step ? copying->from : copying->to),
              previous = last;
    last = strided;
    return llabs((int64_t)(strided - previous)) == copying->size;
}

static uint64_t shortest(gpublas_type type) {
    (void)type;
    return SHORTEST_IN_A_RUN;
}

static int check(const struct context *context) {
    (void)context;
    return 0;
}

static struct demand demand(const struct context *context) {
    struct copying copying = copying_of(&context->call);
    bool is_long = copying.length >= (continues_a_run(&copying) ? SHORTEST_IN_A_RUN : SHORTEST_ALONE);
    return (struct demand){.work.type = context->call.type,
                           .prefers_threads = is_long && cpu_budget().threads > 1 && can_be_split(&copying)};
}

static bool run(struct context *context) {
    struct sharing sharing = {.copying = copying_of(&context->call)};
    if (context->route.target != ON_THREADS) {
        if (!context->binding.function)
            copy_range(&sharing.copying, 0, sharing.copying.length);
        return !context->binding.function;
    }
    sharing.parts = min_int(cpu_budget().threads, sharing.copying.length / SHORTEST_PART);
    __typeof__(*sharing.claims) claims[sharing.parts];
    sharing.claims = memset(claims, 0, sizeof claims);
    pool_run(sharing.parts, copy_own_part, &sharing, NULL);
    return true;
}

const struct family copy_family = {shortest, false, check, demand, run, nothing_to_conclude};
