/* The gemm kernel's parameters, which gemm.cl explains. */
#ifndef OPENCL_TILING_H
#define OPENCL_TILING_H

#include "../clruntime/runtime.h"

typedef struct {
    int tile_m, tile_n, tile_k;
    int item_m, item_n;
    int vector;
    int mma; /* the rows of NVIDIA's matrix instruction, 8 or 16; 0 for plain arithmetic */
} tiling;

enum { MOST_TILINGS = 4, TILING_TEXT_SIZE = 128 };

/* Half the registers that a GPU gives a work-item. */
enum { MOST_GPU_SUM_BYTES = 512 };

/* A type's tilings, from the one for large products, which tuning replaces, to the smallest. */
typedef struct {
    tiling sizes[MOST_TILINGS];
    int count;
} tiling_set;

static inline int tiling_group_size(const tiling *t) {
    return t->tile_m / t->item_m * (t->tile_n / t->item_n);
}

static inline size_t tiling_sum_bytes(const tiling *t, gpublas_type type) {
    return gpublas_type_size(type) * t->item_m * t->item_n;
}

/* Whether async_turn.cl takes the place of turn.cl. */
static inline bool tiling_is_async(const tiling *t, gpublas_type type) {
    return t->mma && type == GPUBLAS_D && t->tile_k == 8;
}

/* tiling.c */
bool tiling_fits(const tiling *t, const clruntime_traits *traits, gpublas_type type);
int tiling_best_mma(const clruntime_traits *traits, gpublas_type type);
void tiling_format(const tiling *t, char text[TILING_TEXT_SIZE]);
bool tiling_parse(const char *text, tiling *t);

/* defaults.c */
/* `largest` takes the place of the defaults of its size and above, unless it is NULL. */
tiling_set tiling_defaults(const clruntime_traits *traits, gpublas_type type, const tiling *largest);
bool tiling_candidate(const clruntime_traits *traits, gpublas_type type, int index, tiling *t);

/* choice.c */
int64_t count_tiles(const gpublas_op *op, const tiling *t);
int choose_size(const gpublas_op *op, const tiling_set *tilings, int compute_units);
/* The columns of c for a first launch, which leaves any others to a second. */
int64_t choose_head_columns(const gpublas_op *op, const tiling_set *tilings, int compute_units);

/* gemm.c */
gpublas_status launch_gemm(const clruntime_job *job, const tiling_set *tilings);

#endif
