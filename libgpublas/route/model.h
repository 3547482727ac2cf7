/* The cost model: first guesses, corrected by the calls that the program has made. It reads no clock and
 * takes no lock. */
#ifndef GPUBLAS_ROUTE_MODEL_H
#define GPUBLAS_ROUTE_MODEL_H

#include "call/routine.h"
#include "call/work.h"

enum target { ON_HOST, ON_THREADS, ON_DEVICE, TARGETS };

/* Starts as zeros. All corrections are measured seconds over guessed seconds, and 0 means unknown. */
struct model {
    struct history {
        uint64_t shape;
        enum target leader;
        int64_t calls_in_lead, retrial_at;
        int samples[TARGETS];
        double correction[TARGETS];
    } histories[4096];
    double by_routine[TARGETS][ROUTINE_IDS];
    bool device_is_warm[ROUTINE_IDS][GPUBLAS_TYPES];
    double seconds_in_calls, seconds_lost_to_trials;
};

struct forecast {
    uint64_t shape; /* equal for calls that should take about equally long */
    enum routine_id routine;
    gpublas_type type;
    double guess[TARGETS];   /* 0 for a target that cannot take the call */
    double seconds[TARGETS]; /* corrected */
    int samples[TARGETS];
};

uint64_t model_shape(enum routine_id routine, const struct work *work);

/* Fills in `seconds` and `samples`. */
void model_correct(struct model *model, struct forecast *forecast);

/* The target to use. Sets `trial` if it is not the expected best, but is worth measuring. */
enum target model_choose(struct model *model, const struct forecast *forecast, bool *trial);

void model_learn(struct model *model, const struct forecast *forecast, enum target target, double seconds);

#endif
