/* Estimates how best to cover a product with tiles. Times are in real multiply-adds of one compute unit. */
#include "tiling.h"

enum { TIME_OF_A_LOAD = 24, LATENCY_OF_A_SLICE = 60000, TIME_OF_A_LAUNCH = 2000000 };
enum { FEWEST_SPLIT_WAVES = 3, MOST_TAIL_TILES = 8 };

int64_t count_tiles(const gpublas_op *op, const tiling *t) {
    return divide_up(op->m, t->tile_m) * divide_up(op->n, t->tile_n) * op->batch;
}

/* Small tiles load more for each product. A few tiles are limited by the wait for each slice. */
static double time_of_tiles(const gpublas_op *op, const tiling *t, double tiles_in_turn) {
    int step = t->tile_m * t->tile_n + TIME_OF_A_LOAD * (t->tile_m + t->tile_n);
    double working = tiles_in_turn * step * op->k * (gpublas_type_is_complex(op->type) ? 4 : 1);
    double waiting = LATENCY_OF_A_SLICE * divide_up(op->k, t->tile_k);
    return TIME_OF_A_LAUNCH + (working > waiting ? working : waiting);
}

/* A launch ends with units half idle, for longer if a tiling's registers leave room for few groups on each.
 */
static double estimate_time(const gpublas_op *op, const tiling *t, int compute_units) {
    double ragged_end = (double)tiling_sum_bytes(t, op->type) / MOST_GPU_SUM_BYTES;
    return time_of_tiles(op, t, (double)count_tiles(op, t) / compute_units + ragged_end);
}

int choose_size(const gpublas_op *op, const tiling_set *tilings, int compute_units) {
    int best = 0;
    for (int size = 1; size < tilings->count; size++)
        if (estimate_time(op, &tilings->sizes[size], compute_units) <=
            estimate_time(op, &tilings->sizes[best], compute_units))
            best = size;
    return best;
}

/* Units take the largest tiles two at a time. */
static int64_t count_waves(const gpublas_op *op, const tiling *largest, int compute_units) {
    return divide_up(count_tiles(op, largest), 2 * compute_units);
}

static double time_of_split(gpublas_op op, int64_t head, const tiling_set *tilings, int compute_units) {
    gpublas_op tail = op;
    tail.n -= head;
    op.n = head;
    double time =
        time_of_tiles(&op, &tilings->sizes[0], 2 * count_waves(&op, &tilings->sizes[0], compute_units));
    return tail.n ? time + estimate_time(&tail, &tilings->sizes[choose_size(&tail, tilings, compute_units)],
                                         compute_units)
                  : time;
}

/* A last wave of a few large tiles takes as long as a full one. Small tiles finish those columns sooner.
 * Products of few waves are mostly strips of a call, and the next strip fills the gap. */
int64_t choose_head_columns(const gpublas_op *op, const tiling_set *tilings, int compute_units) {
    const double worthwhile = 0.98;
    int64_t tile_n = tilings->sizes[0].tile_n, tiles = divide_up(op->n, tile_n), best = op->n;
    if (count_waves(op, &tilings->sizes[0], compute_units) < FEWEST_SPLIT_WAVES ||
        choose_size(op, tilings, compute_units) > 0)
        return best;
    double least = worthwhile * time_of_split(*op, op->n, tilings, compute_units);
    for (int tail = 1; tail <= MOST_TAIL_TILES && tail < tiles; tail++) {
        int64_t head = (tiles - tail) * tile_n;
        double time = time_of_split(*op, head, tilings, compute_units);
        if (time < least)
            best = head, least = time;
    }
    return best;
}
