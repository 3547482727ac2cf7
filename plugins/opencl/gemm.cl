/* c = alpha op(a) op(b) + beta c, for every type. Follows runs.cl, staging.cl and multiply.cl.
 *
 *   work-group   a TILE_M x TILE_N tile of c, from slices of a and b that are TILE_K deep
 *   team         a patch of the tile
 *   work-item    ITEM_M x ITEM_N sums in registers: blocks of VECTOR x 4, interleaved with its team's
 *
 * Local memory holds two slices of each operand: one is multiplied while the next arrives. */

#define BLOCKS_M (ITEM_M / VECTOR)
#define BLOCKS_N (ITEM_N / 4)
#define BLOCK_STEP_M (TEAM_M * VECTOR)
#define BLOCK_STEP_N (TEAM_N * 4)
#define BAND 8

typedef reals plane_of_sums[BLOCKS_N][BLOCKS_M][4];

/* What an item needs for one step along k. */
typedef struct {
    reals a[PARTS][BLOCKS_M];
    b_piece b[PARTS][BLOCKS_N];
} factors;

INLINE void read_factors(factors *f, local const real *a, local const real *b, int depth) {
    UNROLL for (int p = 0; p < PARTS; p++) {
        local const real *a_line = a + (p * TILE_K + depth) * PITCH(TILE_M);
        local const real *b_line = b + (p * TILE_K + depth) * PITCH(TILE_N);
        UNROLL for (int i = 0; i < BLOCKS_M; i++) f->a[p][i] =
            *(local const reals *)(a_line + i * BLOCK_STEP_M);
        UNROLL for (int j = 0; j < BLOCKS_N; j++) f->b[p][j] =
            *(local const b_piece *)(b_line + j * BLOCK_STEP_N);
    }
}

INLINE void add_products(plane_of_sums *sums, const factors *f) {
    UNROLL for (int pair = 0; pair < PARTS * PARTS; pair++) {
        int p = pair / PARTS, q = pair % PARTS;
        UNROLL for (int j = 0; j < BLOCKS_N; j++) {
            UNROLL for (int i = 0; i < BLOCKS_M; i++) {
                multiply_add(sums[p ^ q][j][i], f->a[p][i], p & q ? -f->b[q][j] : f->b[q][j]);
            }
        }
    }
}

INLINE void multiply_slice(plane_of_sums *sums, local const real *a, local const real *b) {
    UNROLL_ON_GPU for (int depth = 0; depth < TILE_K; depth += STEP) {
        factors f;
        read_factors(&f, a, b, depth);
        add_products(sums, &f);
    }
}

typedef struct {
    global real *first; /* the element of this item's first sum */
    long ld;
    int rows_left, columns_left;
    real2 alpha, beta;
} output;

/* Writes four adjacent columns. All their loads come before the first store, or each would wait its turn. */
INLINE void write_columns(const output *c, plane_of_sums *sums, int j, bool whole) {
    run old[4 * BLOCKS_M];
    bool adds = c->beta.x != 0 || c->beta.y != 0;
    UNROLL_ON_GPU for (int turn = 0; turn < 2 * 4 * BLOCKS_M; turn++) {
        int index = turn % (4 * BLOCKS_M), i = index % BLOCKS_M, within = index / BLOCKS_M;
        int row = i * BLOCK_STEP_M, column = j * BLOCK_STEP_N + within;
        int count = column < c->columns_left ? c->rows_left - row : 0;
        global real *address = c->first + PARTS * (row + column * c->ld);
        run value;
        if (turn == index) {
            UNROLL for (int p = 0; p < PARTS; p++) value.part[p] = 0;
            old[index] = adds ? load_run(address, whole, count) : value;
        } else {
            UNROLL for (int p = 0; p < PARTS; p++) value.part[p] = sums[p][j][i][within];
            run product = scale_run(value, c->alpha), kept = scale_run(old[index], c->beta);
            UNROLL for (int p = 0; p < PARTS; p++) value.part[p] = product.part[p] + kept.part[p];
            store_run(address, whole, count, value);
        }
    }
}

INLINE void write_sums(const output *c, plane_of_sums *sums, bool whole) {
    UNROLL_ON_GPU for (int j = 0; j < BLOCKS_N; j++) write_columns(c, sums, j, whole);
}

/* Groups go down bands of BAND tile columns, so that those which run together share both operands in cache.
 */
INLINE int2 find_tile(uint tile, uint tiles_m, uint tiles_n) {
    uint band = tile / tiles_m / BAND * BAND, width = min(tiles_n - band, (uint)BAND);
    uint in_band = tile - band * tiles_m;
    return (int2)(in_band / width * TILE_M, (band + in_band % width) * TILE_N);
}

INLINE int2 find_patch(uint team) {
    return (int2)(team % (ITEMS_M / TEAM_M) * TEAM_M * ITEM_M, team / (ITEMS_M / TEAM_M) * TEAM_N * ITEM_N);
}

KERNEL gemm(int m, int n, int k, real2 alpha, real2 beta, int conjugates_a, int conjugates_b,
            global const real *a_memory, long a_offset, long a_ld, long a_stride, global const real *b_memory,
            long b_offset, long b_ld, long b_stride, global real *c_memory, long c_offset, long c_ld,
            long c_stride) {
    local real a_slices[2][SLICE_SIZE(TILE_M)] __attribute__((aligned(64)));
    local real b_slices[2][SLICE_SIZE(TILE_N)] __attribute__((aligned(64)));

    uint tiles_m = (m - 1) / TILE_M + 1, tiles_n = (n - 1) / TILE_N + 1, group = get_group_id(0);
    uint product = group / (tiles_m * tiles_n), item = get_local_id(0);
    int2 tile = find_tile(group % (tiles_m * tiles_n), tiles_m, tiles_n);
    int2 patch = find_patch(item / (TEAM_M * TEAM_N));
    seat own = take_seat(item % (TEAM_M * TEAM_N));
    operand a = make_operand(a_memory, a_offset + product * a_stride, a_ld, TILE_M, A_ALONG_K, tile.x, m);
    operand b = make_operand(b_memory, b_offset + product * b_stride, b_ld, TILE_N, B_ALONG_K, tile.y, n);
    bool patch_is_inside = patch.x < a.breadth_left && patch.y < b.breadth_left;
    int a_start = own.depth * PITCH(TILE_M) + patch.x + own.row;
    int b_start = own.depth * PITCH(TILE_N) + patch.y + own.b_column;

    plane_of_sums sums[PARTS] = {0};
    for (int depth_left = k, arriving = 0; depth_left > -TILE_K; depth_left -= TILE_K, arriving ^= 1) {
        run a_share[LARGEST_SHARE], b_share[LARGEST_SHARE];
        fetch(a_share, &a, depth_left);
        fetch(b_share, &b, depth_left);
        if (depth_left < k && patch_is_inside)
            multiply_slice(sums, a_slices[arriving ^ 1] + a_start, b_slices[arriving ^ 1] + b_start);
        stash(a_slices[arriving], a_share, &a, conjugates_a);
        stash(b_slices[arriving], b_share, &b, conjugates_b);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    c_offset += product * c_stride;
    int row = tile.x + patch.x + own.row, column = tile.y + patch.y + own.column;
    output c = {c_memory + PARTS * (c_offset + row + column * c_ld), c_ld, m - row, n - column, alpha, beta};
    if (is_aligned(c_offset, c_ld) && a.breadth_left >= TILE_M && b.breadth_left >= TILE_N)
        write_sums(&c, sums, true);
    else
        write_sums(&c, sums, false);
}
