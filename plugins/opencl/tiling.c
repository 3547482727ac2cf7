/* Which tilings the kernel and a device accept, and their form as text. */
#include "tiling.h"

#include <stdio.h>

enum { MOST_SUMS = 256 };

static bool is_power_of_two_in(int value, int least, int most) {
    return value >= least && value <= most && (value & (value - 1)) == 0;
}

static bool is_well_formed(const tiling *t) {
    return is_power_of_two_in(t->vector, 2, 16) && is_power_of_two_in(t->tile_k, t->vector, 256) &&
           is_power_of_two_in(t->item_m, t->vector, 64) && is_power_of_two_in(t->tile_m, t->item_m, 512) &&
           is_power_of_two_in(t->item_n, 4, 64) && is_power_of_two_in(t->tile_n, t->item_n, 512) &&
           t->item_m * t->item_n <= MOST_SUMS;
}

/* Every work-item stages the same number of runs, at one place in their lines. */
static bool is_shared_evenly(const tiling *t, int breadth) {
    int run_for_each = tiling_group_size(t) * t->vector;
    return breadth >= t->vector && breadth * t->tile_k >= run_for_each && run_for_each >= breadth &&
           run_for_each >= t->tile_k;
}

static size_t local_bytes(const tiling *t, gpublas_type type) {
    int padding = (t->vector > 4 ? t->vector : 4) + (t->mma ? 1 : 0);
    return (tiling_is_async(t, type) ? 3 : 2) * gpublas_type_size(type) * t->tile_k *
           (t->tile_m + t->tile_n + 2 * padding);
}

/* Elsewhere the instruction is missing, or no faster than plain arithmetic. */
int tiling_best_mma(const clruntime_traits *traits, gpublas_type type) {
    if (!gpublas_type_is_double(type))
        return 0;
    return traits->nvidia_capability == 90 ? 16 : traits->nvidia_capability == 80 ? 8 : 0;
}

static bool can_use_mma(const tiling *t, const clruntime_traits *traits, gpublas_type type) {
    bool has_whole_warps = t->tile_m >= 8 * t->item_m && t->tile_n >= 4 * t->item_n;
    return is_power_of_two_in(t->mma, 8, tiling_best_mma(traits, type)) && has_whole_warps &&
           t->vector == 2 && t->tile_k >= 4;
}

bool tiling_fits(const tiling *t, const clruntime_traits *traits, gpublas_type type) {
    return is_well_formed(t) && is_shared_evenly(t, t->tile_m) && is_shared_evenly(t, t->tile_n) &&
           (size_t)tiling_group_size(t) <= traits->largest_group &&
           local_bytes(t, type) <= traits->local_memory && (!t->mma || can_use_mma(t, traits, type));
}

void tiling_format(const tiling *t, char text[TILING_TEXT_SIZE]) {
    snprintf(text, TILING_TEXT_SIZE, "tile=%dx%dx%d item=%dx%d vector=%d mma=%d", t->tile_m, t->tile_n,
             t->tile_k, t->item_m, t->item_n, t->vector, t->mma);
}

bool tiling_parse(const char *text, tiling *t) {
    int length = 0;
    /* NOLINTNEXTLINE(cert-err34-c): three digits cannot overflow. */
    sscanf(text, " tile=%3dx%3dx%3d item=%3dx%3d vector=%3d mma=%3d %n", &t->tile_m, &t->tile_n, &t->tile_k,
           &t->item_m, &t->item_n, &t->vector, &t->mma, &length);
    return length > 0 && text[length] == '\0';
}
