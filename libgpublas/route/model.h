/* The cost model: first guesses, corrected by the calls that the program has made. */
#ifndef GPUBLAS_ROUTE_MODEL_H
#define GPUBLAS_ROUTE_MODEL_H

#include "call/call.h"
#include "host/blas.h"

enum side { SIDE_HOST, SIDE_THREADS, SIDE_DEVICE, SIDES };

struct forecast {
    uint64_t shape; /* equal for calls that should take about equally long */
    gpublas_routine routine;
    gpublas_type type;
    double guess[SIDES];   /* 0 for a side that cannot take the call */
    double seconds[SIDES]; /* corrected */
    int samples[SIDES];
};

/* Fills in all but the device's guess, which the caller sets before `model_correct`. */
struct forecast model_guess(const struct call *call, const struct blas *host);
void model_correct(struct forecast *forecast);

/* The side to use. Sets `trial` if it is not the expected best, but is worth measuring. */
enum side model_choose(const struct forecast *forecast, bool *trial);

void model_learn(const struct forecast *forecast, enum side side, double seconds);

/* Guesses assume a tuned library. Before a first long call, this checks that with a short one. */
void model_gauge_host(struct blas *blas, const struct forecast *forecast);

#endif
