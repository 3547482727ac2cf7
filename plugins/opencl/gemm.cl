/* c = alpha op(a) op(b) + beta c, for every type. gemm.c lists the files that come before this.
 *
 *   work-group   a TILE_M x TILE_N tile of c, from slices of a and b that are TILE_K deep
 *   team         a patch of the tile
 *   work-item    ITEM_M x ITEM_N sums in registers: blocks of VECTOR x 4, interleaved with its team's
 *
 * Local memory holds two or three slices of each operand: one is multiplied while the others arrive. */

#define BAND 16

INLINE void add_up(sums *s, operand *a, operand *b, seat own, int k) {
    factors held = {0};
    take_turn(FIRST, s, &held, a, b, own, k, 0);
#if STAGES == 3
    take_turn(FIRST, s, &held, a, b, own, k - TILE_K, 1);
#endif
    int depth_left = k - (STAGES - 1) * TILE_K, arriving = STAGES - 1;
#if !IS_CPU
    for (; a->whole && b->whole && depth_left >= TILE_K; depth_left -= TILE_K, arriving = after(arriving))
        take_turn(INNER, s, &held, a, b, own, depth_left, arriving);
#endif
    for (; depth_left > (1 - STAGES) * TILE_K; depth_left -= TILE_K, arriving = after(arriving))
        take_turn(ANY, s, &held, a, b, own, depth_left, arriving);
    add_products(s, &held);
}

typedef struct {
    global real *first; /* the element of this item's first sum */
    long ld;
    int rows_left, columns_left;
    real2 alpha, beta;
} output;

typedef struct {
    global real *address;
    int count;
} target;

INLINE target find_target(const output *c, int j, int index) {
    int row = index % BLOCKS_M * BLOCK_STEP_M, column = j * BLOCK_STEP_N + index / BLOCKS_M;
    target result = {c->first + PARTS * (row + column * c->ld),
                     column < c->columns_left ? c->rows_left - row : 0};
    return result;
}

/* Writes four adjacent columns. All their loads come before the first store, or each would wait its turn. */
INLINE void write_columns(const output *c, const sums *s, int j, bool whole) {
    run old[4 * BLOCKS_M], zero = {0};
    UNROLL_ON_GPU for (int index = 0; index < 4 * BLOCKS_M; index++) {
        target t = find_target(c, j, index);
        old[index] = c->beta.x != 0 || c->beta.y != 0 ? load_run(t.address, whole, t.count) : zero;
    }
    UNROLL_ON_GPU for (int index = 0; index < 4 * BLOCKS_M; index++) {
        target t = find_target(c, j, index);
        run sum;
        UNROLL for (int p = 0; p < PARTS; p++) {
            sum.part[p] = s->at[p][j][index % BLOCKS_M][index / BLOCKS_M];
        }
        store_run(t.address, whole, t.count,
                  add_runs(scale_run(sum, c->alpha), scale_run(old[index], c->beta)));
    }
}

INLINE void write_sums(const output *c, const sums *s, bool whole) {
    UNROLL_ON_GPU for (int j = 0; j < BLOCKS_N; j++) {
        write_columns(c, s, j, whole);
    }
}

/* Groups go down bands of BAND tile columns, so that those which run together share both operands in cache.
 * The last row of tiles goes first, since an edge makes it the slowest. */
INLINE int2 find_tile(uint tile, uint tiles_m, uint tiles_n) {
    uint band = tile / tiles_m / BAND * BAND, width = min(tiles_n - band, (uint)BAND);
    uint in_band = tile - band * tiles_m, row = in_band / width;
    return (int2)(((row ? row : tiles_m) - 1) * TILE_M, (band + in_band % width) * TILE_N);
}

INLINE seat find_seat(uint item) {
    uint team = item / (TEAM_M * TEAM_N), teams_m = ITEMS_M / TEAM_M;
    seat own = seat_in_team(item % (TEAM_M * TEAM_N));
    own.row += team % teams_m * TEAM_M * ITEM_M;
    own.column += team / teams_m * TEAM_N * ITEM_N;
    own.b_column += team / teams_m * TEAM_N * ITEM_N;
    return own;
}

KERNEL gemm(int m, int n, int k, real2 alpha, real2 beta, int conjugates_a, int conjugates_b,
            global const real *a_memory, long a_offset, long a_ld, long a_stride, global const real *b_memory,
            long b_offset, long b_ld, long b_stride, global real *c_memory, long c_offset, long c_ld,
            long c_stride) {
    local real a_slices[STAGES * SLICE_SIZE(TILE_M)] __attribute__((aligned(128)));
    local real b_slices[STAGES * SLICE_SIZE(TILE_N)] __attribute__((aligned(128)));
    uint tiles_m = (m - 1) / TILE_M + 1, tiles_n = (n - 1) / TILE_N + 1, group = get_group_id(0);
    uint product = group / (tiles_m * tiles_n);
    int2 tile = find_tile(group % (tiles_m * tiles_n), tiles_m, tiles_n);
    seat own = find_seat(get_local_id(0));

    operand a = {TILE_M, A_ALONG_K, conjugates_a, a_slices, a_ld};
    operand b = {TILE_N, B_ALONG_K, conjugates_b, b_slices, b_ld};
    aim(&a, a_memory, a_offset + product * a_stride, tile.x, m);
    aim(&b, b_memory, b_offset + product * b_stride, tile.y, n);
    sums s = {0};
    add_up(&s, &a, &b, own, k);

    c_offset += product * c_stride;
    int row = tile.x + own.row, column = tile.y + own.column;
    output c = {c_memory + PARTS * (c_offset + row + column * c_ld), c_ld, m - row, n - column, alpha, beta};
    if (is_aligned(c_offset, c_ld) && a.breadth_left >= TILE_M && b.breadth_left >= TILE_N)
        write_sums(&c, &s, true);
    else
        write_sums(&c, &s, false);
}
