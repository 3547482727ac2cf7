#include "route/model.h"

#include "base/share.h"
#include "base/util.h"
#include "call/op.h"
#include "host/run.h"
#include "route/cost.h"

#include <stdlib.h>

/* A side's first runs of a shape are cold. Two show whether it has a chance, and the best of five stands for
 * it. */
enum { SAMPLES_TO_JUDGE = 2, SAMPLES_TO_TRUST = 5 };

/* A side may have lost to a passing delay, so a close second is tried again soon after the lead changes.
 * Later trials are ever rarer: a library's threads spin for a tenth of a second after one call, and slow the
 * calls that follow. */
enum { CALLS_BEFORE_RETRIAL = 16, RETRIAL_BACKOFF = 4 };

/* Shorter calls say little about others. */
static const double TELLING_SECONDS = 1e-3;

/* Trials may lose this share of all time spent in calls, after a first allowance. */
static const double TRIAL_SHARE = 0.03, TRIAL_ALLOWANCE_SECONDS = 0.02;

/* All corrections are measured seconds over guessed seconds; 0 means unknown. */
static struct history {
    uint64_t shape;
    enum side leader;
    int64_t calls_in_lead, retrial_at;
    int samples[SIDES];
    double correction[SIDES];
} histories[4096];
static double by_routine[SIDES][GPUBLAS_ROUTINES];
static bool device_is_warm[GPUBLAS_ROUTINES][GPUBLAS_TYPES];
static double seconds_in_calls, seconds_lost_to_trials;
static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;

static void release_lock(void) {
    lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, release_lock);
}

/* Two classes to an octave. */
static uint64_t size_class(int64_t size) {
    int octave = floor_log2(size);
    return 2 * octave + (octave > 0 && (size >> (octave - 1) & 1));
}

struct forecast model_guess(const struct call *call, const struct blas *host) {
    struct forecast forecast = {.routine = call->signature->routine, .type = call->type};
    forecast.shape = hash_add(hash_add(HASH_START, call->signature - signatures), call->type);
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next(call, &cursor, &op);) {
        uint64_t traits[] = {size_class(op.m),     size_class(op.n), size_class(op.k),
                             size_class(op.batch), op.side,          op.job};
        for (int i = 0; i < COUNT_OF(traits); i++)
            forecast.shape = hash_add(forecast.shape, traits[i]);
        forecast.guess[SIDE_HOST] += cost_on_host(&op);
        if (call->at[ARG_BATCH])
            forecast.guess[SIDE_THREADS] += cost_on_threads(&op);
    }
    /* MKL has threads and small kernels of its own for batches, and better ones. */
    if (host && host->is_mkl && forecast.guess[SIDE_THREADS]) {
        forecast.guess[SIDE_HOST] = shorter(forecast.guess[SIDE_HOST], forecast.guess[SIDE_THREADS] / 2);
        forecast.guess[SIDE_THREADS] = 0;
    }
    return forecast;
}

static struct history *history_of(uint64_t shape) {
    struct history *history = &histories[(shape ^ shape >> 32) % COUNT_OF(histories)];
    if (history->shape != shape)
        *history = (struct history){.shape = shape, .retrial_at = CALLS_BEFORE_RETRIAL};
    return history;
}

static double general_correction(enum side side, gpublas_routine routine) {
    double known = by_routine[side][routine] ? by_routine[side][routine] : by_routine[side][GPUBLAS_GEMM];
    return known ? known : 1;
}

void model_correct(struct forecast *forecast) {
    pthread_mutex_lock(&lock);
    const struct history *history = history_of(forecast->shape);
    for (enum side side = 0; side < SIDES; side++) {
        double general = general_correction(side, forecast->routine), own = history->correction[side];
        forecast->samples[side] = history->samples[side];
        forecast->seconds[side] = forecast->guess[side] * (own ? own : general);
    }
    pthread_mutex_unlock(&lock);
}

/* Leaving the host must promise a clear gain. */
static double handicapped(const struct forecast *forecast, enum side side) {
    return forecast->seconds[side] * (side == SIDE_HOST         ? 1
                                      : forecast->samples[side] ? 1.03
                                                                : UNMEASURED_HANDICAP);
}

static bool deserves_trial(const struct forecast *forecast, enum side side, enum side best) {
    int samples = forecast->samples[side];
    if (side == best || forecast->guess[side] == 0 || samples >= SAMPLES_TO_TRUST ||
        forecast->samples[best] < SAMPLES_TO_JUDGE)
        return false;
    double hoped = forecast->seconds[side];
    if (samples < SAMPLES_TO_JUDGE)
        hoped =
            shorter(hoped, forecast->guess[side] * shorter(general_correction(side, forecast->routine), 1));
    return hoped < (samples <= SAMPLES_TO_JUDGE ? 2.5 : 1.5) * forecast->seconds[best];
}

/* A retrial takes two runs, since the first meets sleeping threads. */
static void note_leader(struct history *history, enum side leader) {
    if (leader != history->leader) {
        history->leader = leader;
        history->calls_in_lead = 0;
        history->retrial_at = CALLS_BEFORE_RETRIAL;
    }
    if (++history->calls_in_lead < history->retrial_at)
        return;
    history->retrial_at *= RETRIAL_BACKOFF;
    for (enum side side = 0; side < SIDES; side++)
        if (side != leader)
            history->samples[side] = (int)least(history->samples[side], SAMPLES_TO_TRUST - 2);
}

enum side model_choose(const struct forecast *forecast, bool *trial) {
    enum side best = SIDE_HOST;
    for (enum side side = 1; side < SIDES; side++)
        if (forecast->guess[side] && handicapped(forecast, side) < handicapped(forecast, best))
            best = side;
    enum side chosen = best;
    pthread_mutex_lock(&lock);
    note_leader(history_of(forecast->shape), best);
    double allowed = TRIAL_ALLOWANCE_SECONDS + TRIAL_SHARE * seconds_in_calls - seconds_lost_to_trials;
    for (enum side side = 0; side < SIDES && chosen == best; side++) {
        double loss = longer(forecast->seconds[side] - forecast->seconds[best], 0);
        if (loss <= allowed && deserves_trial(forecast, side, best)) {
            chosen = side;
            seconds_lost_to_trials += loss;
        }
    }
    pthread_mutex_unlock(&lock);
    *trial = chosen != best;
    return chosen;
}

/* A delay is more often chance than a quick run is, so a correction rises slowly. */
static double blend(double old, double measured) {
    return measured < old ? (old + measured) / 2 : (3 * old + shorter(measured, 2 * old)) / 4;
}

static void learn(const struct forecast *forecast, enum side side, double seconds) {
    double measured = seconds / forecast->guess[side];
    struct history *history = history_of(forecast->shape);
    double *own = &history->correction[side], *general = &by_routine[side][forecast->routine];
    if (history->samples[side] < SAMPLES_TO_TRUST)
        *own = history->samples[side]++ ? shorter(*own, measured) : measured;
    else
        *own = blend(*own, measured);
    /* A host's loop over a batch is unlike its single calls. */
    if (forecast->guess[side] >= TELLING_SECONDS && (side != SIDE_HOST || forecast->guess[SIDE_THREADS] == 0))
        *general = *general || side == SIDE_DEVICE
                       ? blend(general_correction(side, forecast->routine), measured)
                       : measured;
}

void model_learn(const struct forecast *forecast, enum side side, double seconds) {
    if (forecast->guess[side] == 0)
        return;
    pthread_mutex_lock(&lock);
    seconds_in_calls += seconds;
    /* A device's first run of a routine loads or compiles kernels. */
    bool *warm = &device_is_warm[forecast->routine][forecast->type];
    if (side != SIDE_DEVICE || *warm)
        learn(forecast, side, seconds);
    *warm |= side == SIDE_DEVICE;
    pthread_mutex_unlock(&lock);
}

void model_gauge_host(struct blas *blas, const struct forecast *forecast) {
    /* Small enough that a tuned library uses one core, and wakes no threads. */
    enum { ORDER = 64, RUNS = 4, UNTUNED_SLOWDOWN = 4 };
    static atomic_bool gauged;
    if (forecast->guess[SIDE_HOST] < 4 * TELLING_SECONDS || atomic_exchange(&gauged, true))
        return;
    void *memory = calloc(2 * ORDER * ORDER, sizeof(double));
    if (!memory)
        return;
    gpublas_op op = op_scratch_gemm(GPUBLAS_D, ORDER, memory);
    double fastest = 1;
    for (int run = 0; run < RUNS; run++) {
        double start = now();
        host_run(blas, &op);
        fastest = shorter(fastest, now() - start);
    }
    free(memory);
    double slowdown = fastest / cost_on_host(&op);
    pthread_mutex_lock(&lock);
    /* Untuned libraries have no threads either. */
    if (slowdown > UNTUNED_SLOWDOWN && !by_routine[SIDE_HOST][GPUBLAS_GEMM])
        by_routine[SIDE_HOST][GPUBLAS_GEMM] = slowdown * share()->cores;
    pthread_mutex_unlock(&lock);
}
