#include "route/model.h"

#include "base/util.h"
#include "route/cost.h"

/* A target's first runs of a shape are cold. Two show whether it has a chance, and the best of five stands
 * for it. */
enum { SAMPLES_TO_JUDGE = 2, SAMPLES_TO_TRUST = 5 };

/* A target may have lost to a passing delay, so a close second is tried again soon after the lead changes.
 * Later trials are ever rarer: a library's threads spin for a tenth of a second after one call, and slow the
 * calls that follow. */
enum { CALLS_BEFORE_RETRIAL = 16, RETRIAL_BACKOFF = 4 };

/* Shorter calls say little about others. */
static const double TELLING_SECONDS = 1e-3;

/* Trials may lose this share of all time spent in calls, after a first allowance. */
static const double TRIAL_SHARE = 0.03, TRIAL_ALLOWANCE_SECONDS = 0.02;

static uint64_t octave(double amount) {
    return floor_log2((uint64_t)min_real(amount, 0x1p63));
}

uint64_t model_shape(enum routine_id routine, const struct work *work) {
    uint64_t traits[] = {routine,
                         work->type,
                         octave(work->flops),
                         octave(work->bytes_in),
                         octave(work->bytes_out),
                         octave(work->matrices)};
    uint64_t shape = HASH_START;
    for (int i = 0; i < COUNT_OF(traits); i++)
        shape = hash_add(shape, traits[i]);
    return shape;
}

static struct history *history_of(struct model *model, uint64_t shape) {
    struct history *history = &model->histories[(shape ^ shape >> 32) % COUNT_OF(model->histories)];
    if (history->shape != shape)
        *history = (struct history){.shape = shape, .retrial_at = CALLS_BEFORE_RETRIAL};
    return history;
}

static double general_correction(const struct model *model, enum target target, enum routine_id routine) {
    double known = model->by_routine[target][routine] ? model->by_routine[target][routine]
                                                      : model->by_routine[target][ROUTINE_gemm];
    return known ? known : 1;
}

void model_correct(struct model *model, struct forecast *forecast) {
    const struct history *history = history_of(model, forecast->shape);
    for (enum target target = 0; target < TARGETS; target++) {
        double general = general_correction(model, target, forecast->routine),
               own = history->correction[target];
        forecast->samples[target] = history->samples[target];
        forecast->seconds[target] = forecast->guess[target] * (own ? own : general);
    }
}

/* Leaving the host must promise a clear gain. */
static double handicapped(const struct forecast *forecast, enum target target) {
    return forecast->seconds[target] * (target == ON_HOST           ? 1
                                        : forecast->samples[target] ? 1.03
                                                                    : UNMEASURED_HANDICAP);
}

static bool deserves_trial(const struct model *model, const struct forecast *forecast, enum target target,
                           enum target best) {
    int samples = forecast->samples[target];
    if (target == best || forecast->guess[target] == 0 || samples >= SAMPLES_TO_TRUST ||
        forecast->samples[best] < SAMPLES_TO_JUDGE)
        return false;
    double hoped = forecast->seconds[target];
    if (samples < SAMPLES_TO_JUDGE)
        hoped = min_real(hoped, forecast->guess[target] *
                                    min_real(general_correction(model, target, forecast->routine), 1));
    return hoped < (samples <= SAMPLES_TO_JUDGE ? 2.5 : 1.5) * forecast->seconds[best];
}

/* A retrial takes two runs, since the first meets sleeping threads. */
static void note_leader(struct history *history, enum target leader) {
    if (leader != history->leader) {
        history->leader = leader;
        history->calls_in_lead = 0;
        history->retrial_at = CALLS_BEFORE_RETRIAL;
    }
    if (++history->calls_in_lead < history->retrial_at)
        return;
    history->retrial_at *= RETRIAL_BACKOFF;
    for (enum target target = 0; target < TARGETS; target++)
        if (target != leader)
            history->samples[target] = (int)min_int(history->samples[target], SAMPLES_TO_TRUST - 2);
}

enum target model_choose(struct model *model, const struct forecast *forecast, bool *trial) {
    enum target best = ON_HOST;
    for (enum target target = 1; target < TARGETS; target++)
        if (forecast->guess[target] && handicapped(forecast, target) < handicapped(forecast, best))
            best = target;
    enum target chosen = best;
    note_leader(history_of(model, forecast->shape), best);
    double allowed =
        TRIAL_ALLOWANCE_SECONDS + TRIAL_SHARE * model->seconds_in_calls - model->seconds_lost_to_trials;
    for (enum target target = 0; target < TARGETS && chosen == best; target++) {
        double loss = max_real(forecast->seconds[target] - forecast->seconds[best], 0);
        if (loss <= allowed && deserves_trial(model, forecast, target, best)) {
            chosen = target;
            model->seconds_lost_to_trials += loss;
        }
    }
    *trial = chosen != best;
    return chosen;
}

/* A delay is more often chance than a quick run is, so a correction rises slowly. */
static double blend(double old, double measured) {
    return measured < old ? (old + measured) / 2 : (3 * old + min_real(measured, 2 * old)) / 4;
}

static void learn(struct model *model, const struct forecast *forecast, enum target target, double seconds) {
    double measured = seconds / forecast->guess[target];
    struct history *history = history_of(model, forecast->shape);
    double *own = &history->correction[target], *general = &model->by_routine[target][forecast->routine];
    if (history->samples[target] < SAMPLES_TO_TRUST)
        *own = history->samples[target]++ ? min_real(*own, measured) : measured;
    else
        *own = blend(*own, measured);
    /* A host's loop over a batch is unlike its single calls. */
    if (forecast->guess[target] >= TELLING_SECONDS && (target != ON_HOST || forecast->guess[ON_THREADS] == 0))
        *general = *general || target == ON_DEVICE
                       ? blend(general_correction(model, target, forecast->routine), measured)
                       : measured;
}

void model_learn(struct model *model, const struct forecast *forecast, enum target target, double seconds) {
    if (forecast->guess[target] == 0)
        return;
    model->seconds_in_calls += seconds;
    /* A device's first run of a routine loads or compiles kernels. */
    bool *warm = &model->device_is_warm[forecast->routine][forecast->type];
    if (target != ON_DEVICE || *warm)
        learn(model, forecast, target, seconds);
    *warm |= target == ON_DEVICE;
}
