/* Estimates how best to cover a product with tiles. Times are in real multiply-adds of one compute unit. */
#include "tiling.h"

enum { TIME_OF_A_LOAD = 24, LATENCY_OF_A_SLICE = 60000, TIME_OF_A_LAUNCH = 2000000, MOST_TAIL_TILES = 8 };

int64_t count_tiles(const gpublas_op *op, const tiling *t) {
    return divide_up(op->m, t->tile_m) * divide_up(op->n, t->tile_n) * op->batch;
}

/* Small tiles waste less at the edges and keep more compute units busy, but load more for each product. Once
 * every unit has a tile, they take them two at a time. A few tiles are limited by the wait for each slice. */
static double estimate_time(const gpublas_op *op, const tiling *t, int compute_units) {
    int64_t tiles = count_tiles(op, t);
    double tiles_in_turn = tiles <= compute_units ? 1 : 2 * divide_up(tiles, 2 * compute_units);
    int step = t->tile_m * t->tile_n + TIME_OF_A_LOAD * (t->tile_m + t->tile_n);
    double working = tiles_in_turn * step * op->k * (gpublas_type_is_complex(op->type) ? 4 : 1);
    double waiting = LATENCY_OF_A_SLICE * divide_up(op->k, t->tile_k);
    return TIME_OF_A_LAUNCH + (working > waiting ? working : waiting);
}

int choose_size(const gpublas_op *op, const tiling_set *tilings, int compute_units) {
    int best = 0;
    for (int size = 1; size < tilings->count; size++)
        if (estimate_time(op, &tilings->sizes[size], compute_units) <=
            estimate_time(op, &tilings->sizes[best], compute_units))
            best = size;
    return best;
}

static double time_columns(gpublas_op op, int64_t columns, const tiling_set *tilings, int compute_units) {
    op.n = columns;
    return estimate_time(&op, &tilings->sizes[choose_size(&op, tilings, compute_units)], compute_units);
}

/* A last wave of a few large tiles takes as long as a full one. Small tiles finish those columns sooner. */
int64_t choose_head_columns(const gpublas_op *op, const tiling_set *tilings, int compute_units) {
    const double worthwhile = 0.98;
    int64_t tile_n = tilings->sizes[0].tile_n, tiles = divide_up(op->n, tile_n), best = op->n;
    double least = worthwhile * time_columns(*op, op->n, tilings, compute_units);
    for (int tail = 1; tail <= MOST_TAIL_TILES && tail < tiles; tail++) {
        int64_t head = (tiles - tail) * tile_n;
        double time = time_columns(*op, head, tilings, compute_units) +
                      time_columns(*op, op->n - head, tilings, compute_units);
        if (time < least)
            best = head, least = time;
    }
    return best;
}
