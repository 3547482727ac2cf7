/* The tilings that a device starts with, and those worth trying on it. */
#include "tiling.h"

#include <string.h>

typedef tiling tiling_table[GPUBLAS_TYPES][MOST_TILINGS];

/* Columns: tile m, n, k; item m, n; vector; mma.
 * NVIDIA's compiler can halve the speed of one pair of transposes alone, even after an edit to the kernel
 * that means nothing, so time all four. */
static const tiling_table nvidia_with_mma = {
    [GPUBLAS_D] = {{128, 64, 8, 8, 8, 2, 16},
                   {64, 64, 8, 4, 8, 2, 16},
                   {32, 32, 8, 2, 4, 2, 16},
                   {16, 16, 8, 2, 4, 2, 16}},
    [GPUBLAS_Z] = {{64, 64, 8, 4, 8, 2, 16}, {32, 32, 8, 4, 4, 2, 16}, {16, 16, 8, 2, 4, 2, 16}},
};

static const tiling_table nvidia = {
    [GPUBLAS_S] = {{128, 128, 8, 8, 16, 4, 0},
                   {64, 64, 16, 4, 8, 4, 0},
                   {32, 32, 32, 2, 4, 2, 0},
                   {16, 16, 8, 2, 4, 2, 0}},
    [GPUBLAS_C] = {{128, 64, 8, 8, 8, 4, 0}, {64, 64, 8, 4, 8, 4, 0}, {32, 32, 16, 4, 4, 4, 0}},
};

static const tiling_table any_gpu = {
    [GPUBLAS_S] = {{128, 128, 8, 8, 8, 4, 0}, {64, 64, 16, 4, 4, 4, 0}, {32, 32, 8, 4, 4, 4, 0}},
    [GPUBLAS_D] = {{64, 64, 8, 4, 4, 2, 0}, {32, 32, 8, 2, 4, 2, 0}, {16, 16, 8, 2, 4, 2, 0}},
    [GPUBLAS_C] = {{64, 64, 8, 4, 4, 2, 0}, {32, 32, 8, 2, 4, 2, 0}, {16, 16, 8, 2, 4, 2, 0}},
    [GPUBLAS_Z] = {{32, 32, 8, 2, 4, 2, 0}, {16, 16, 8, 2, 4, 2, 0}},
};

/* For small products on a CPU. It fits any device at all. */
static const tiling one_item = {8, 8, 8, 8, 8, 8, 0};

static int area(const tiling *t) {
    return t->tile_m * t->tile_n;
}

static void add_if_smaller(tiling_set *set, tiling t, const clruntime_traits *traits, gpublas_type type) {
    t.mma = t.mma ? tiling_best_mma(traits, type) : 0;
    if (set->count < MOST_TILINGS && tiling_fits(&t, traits, type) &&
        (set->count == 0 || area(&t) < area(&set->sizes[set->count - 1])))
        set->sizes[set->count++] = t;
}

static void add_table(tiling_set *set, const tiling_table table, const clruntime_traits *traits,
                      gpublas_type type) {
    for (int i = 0; i < MOST_TILINGS; i++)
        add_if_smaller(set, table[type][i], traits, type);
}

/* The sums fill half the vector registers: 16 with AVX-512, and 8 otherwise. */
static tiling for_cpu(const clruntime_traits *traits, gpublas_type type) {
    int lanes = traits->float_lanes >= 16 ? 16 : traits->float_lanes >= 8 ? 8 : 4;
    int vector = gpublas_type_is_double(type) ? lanes / 2 : lanes;
    int item_m = gpublas_type_is_complex(type) ? vector : 2 * vector, item_n = lanes == 16 ? 8 : 4;
    return (tiling){64, 64, 32, item_m, item_n, vector, 0};
}

tiling_set tiling_defaults(const clruntime_traits *traits, gpublas_type type, const tiling *largest) {
    tiling_set set = {0};
    if (largest)
        set.sizes[set.count++] = *largest;
    if (traits->is_cpu) {
        if (!largest)
            add_if_smaller(&set, for_cpu(traits, type), traits, type);
        add_if_smaller(&set, one_item, traits, type);
        return set;
    }
    if (tiling_best_mma(traits, type))
        add_table(&set, nvidia_with_mma, traits, type);
    if (traits->nvidia_capability)
        add_table(&set, nvidia, traits, type);
    add_table(&set, any_gpu, traits, type);
    if (set.count == 0)
        add_if_smaller(&set, one_item, traits, type);
    return set;
}

/* Shapes for GPUs, likeliest first. Columns: tile m, n, k; item m, n. */
static const int gpu_shapes[][5] = {
    {128, 128, 8, 8, 8}, {128, 128, 16, 8, 8}, {128, 64, 8, 8, 8}, {128, 128, 8, 8, 16}, {64, 64, 8, 4, 8},
    {64, 64, 16, 4, 4},  {128, 64, 16, 8, 4},  {64, 64, 8, 8, 8},  {64, 64, 16, 4, 8},   {128, 64, 8, 4, 8},
    {64, 64, 8, 4, 4},   {64, 32, 8, 4, 4},    {32, 32, 16, 4, 4}, {32, 32, 8, 2, 4},
};

/* Shapes for CPUs, with item m counted in vectors. */
static const int cpu_shapes[][5] = {
    {128, 128, 64, 2, 8}, {128, 128, 64, 4, 4}, {128, 128, 64, 2, 4}, {128, 128, 32, 1, 8},
    {128, 128, 32, 1, 4}, {64, 64, 64, 2, 8},   {64, 64, 64, 2, 4},   {64, 64, 32, 1, 8},
};

static bool sums_fit_registers(const tiling *t, const clruntime_traits *traits, gpublas_type type) {
    return traits->is_cpu || tiling_sum_bytes(t, type) <= MOST_GPU_SUM_BYTES;
}

bool tiling_candidate(const clruntime_traits *traits, gpublas_type type, int index, tiling *t) {
    const tiling first = *t = tiling_defaults(traits, type, NULL).sizes[0];
    bool is_gpu = !traits->is_cpu;
    for (size_t i = 0; index > 0 && i < (is_gpu ? COUNT(gpu_shapes) : COUNT(cpu_shapes)); i++) {
        const int *shape = is_gpu ? gpu_shapes[i] : cpu_shapes[i];
        int item_m = is_gpu ? shape[3] : shape[3] * first.vector;
        *t = (tiling){shape[0], shape[1], shape[2], item_m, shape[4], first.vector, first.mma};
        if (tiling_fits(t, traits, type) && sums_fit_registers(t, traits, type) &&
            memcmp(t, &first, sizeof first) != 0)
            index--;
    }
    return index == 0;
}
