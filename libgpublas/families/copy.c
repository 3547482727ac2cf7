/* Strided copies, on the worker threads. NumPy transposes a matrix with one such call for each column. */
#include "base/cpu_budget.h"
#include "base/options.h"
#include "base/pool.h"
#include "family.h"

#include <stdlib.h>
#include <string.h>

/* Threads pay in a run of calls on neighbouring columns of a matrix that is beyond the caches, where each
 * keeps the same cache lines and page translations; or else in one very long call. */
enum {
    SMALLEST_MATRIX = 1536 * 1536,
    SHORTEST_ALONE = 1 << 18,
    SHORTEST_PART = 128,
    MOST_PARTS = 32,
    PREFETCH_DISTANCE = 24
};
/* A run's second so many calls are timed on the host, and the threads may then fall this far behind its pace.
 */
enum { CALLS_TIMED = 64 };
static const double LARGEST_LAG_SECONDS = 0.5e-3;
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

/* Threads lose where the cores are busy, as they are while a library's own threads spin after its last call.
 */
static bool suits_threads(const struct copying *copying) {
    static _Thread_local struct {
        uintptr_t last;
        int64_t calls;
        double since, host_seconds;
        bool has_lost;
    } run;
    uintptr_t strided = (uintptr_t)(copying->from_step > copying->to_step ? copying->from : copying->to);
    run.calls = llabs((int64_t)(strided - run.last)) == copying->size ? run.calls + 1 : 0;
    run.has_lost &= run.calls > 0;
    run.last = strided;
    int64_t round = run.calls / CALLS_TIMED;
    if (run.calls % CALLS_TIMED == 0 && round > 0) {
        double time = now();
        run.has_lost |=
            round > 2 && time - run.since > (double)(round - 2) * run.host_seconds + LARGEST_LAG_SECONDS;
        run.host_seconds = round == 2 ? time - run.since : run.host_seconds;
        run.since = round <= 2 ? time : run.since;
    }
    return run.calls > 0 ? round != 1 && !run.has_lost : copying->length >= SHORTEST_ALONE;
}

static uint64_t smallest_matrix(gpublas_type type) {
    (void)type;
    return SMALLEST_MATRIX;
}

static int check(const struct context *context) {
    (void)context;
    return 0;
}

static struct demand demand(const struct context *context) {
    struct copying copying = copying_of(&context->call);

    return (struct demand){.work.type = context->call.type,
                           .prefers_threads = copying.length >= SHORTEST_PART && suits_threads(&copying) &&
                                              cpu_budget().threads > 1 && can_be_split(&copying)};
}

static bool run(struct context *context) {
    struct sharing sharing = {.copying = copying_of(&context->call)};
    if (context->route.target != ON_THREADS) {
        if (!context->binding.function)
            copy_range(&sharing.copying, 0, sharing.copying.length);
        return !context->binding.function;
    }
    sharing.parts =
        min_int(min_int(cpu_budget().threads, MOST_PARTS), sharing.copying.length / SHORTEST_PART);
    __typeof__(*sharing.claims) claims[MOST_PARTS];
    sharing.claims = memset(claims, 0, sharing.parts * sizeof *claims);
    pool_run(sharing.parts, copy_own_part, &sharing, NULL);
    return true;
}

const struct family copy_family = {smallest_matrix, false, check, demand, run, nothing_to_conclude};
