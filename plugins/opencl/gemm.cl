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

/* What an item needs for one step along k. */
typedef struct {
    reals a[PARTS][BLOCKS_M];
    b_piece b[PARTS][BLOCKS_N];
} factors;

typedef struct {
    reals at[PARTS][BLOCKS_N][BLOCKS_M][4];
} sums;

INLINE void read_factors(factors *f, const operand *a, const operand *b, seat own, int slice, int depth) {
    UNROLL for (int p = 0; p < PARTS; p++) {
        local const real *a_own = find_plane(a, slice, p) + AT_DEPTH(own.depth, TILE_M) + own.row;
        local const real *b_own = find_plane(b, slice, p) + AT_DEPTH(own.depth, TILE_N) + own.b_column;
        UNROLL for (int i = 0; i < BLOCKS_M; i++) {
            f->a[p][i] = *(local const reals *)(a_own + AT_DEPTH(depth, TILE_M) + i * BLOCK_STEP_M);
        }
        UNROLL for (int j = 0; j < BLOCKS_N; j++) {
            f->b[p][j] = *(local const b_piece *)(b_own + AT_DEPTH(depth, TILE_N) + j * BLOCK_STEP_N);
        }
    }
}

/* Part p of a times part q of b is imaginary if they differ, and negative if both are imaginary. */
INLINE void add_products(sums *s, const factors *f) {
    UNROLL for (int pair = 0; pair < PARTS * PARTS; pair++) {
        int p = pair / PARTS, q = pair % PARTS;
        UNROLL for (int j = 0; j < BLOCKS_N; j++) {
            UNROLL for (int i = 0; i < BLOCKS_M; i++) {
                multiply_add(s->at[p ^ q][j][i], f->a[p][i], p & q ? -f->b[q][j] : f->b[q][j]);
            }
        }
    }
}

/* A slice's last step is held over the barrier, to hide the wait for the next slice's first reads. */
INLINE void multiply_slice(sums *s, factors *held, const operand *a, const operand *b, seat own, int slice) {
    add_products(s, held);
    UNROLL_ON_GPU for (int depth = 0; depth < TILE_K - STEP; depth += STEP) {
        factors f;
        read_factors(&f, a, b, own, slice, depth);
        add_products(s, &f);
    }
    read_factors(held, a, b, own, slice, TILE_K - STEP);
}

typedef enum { FIRST, INNER, ANY } turn;

/* Brings in one slice while multiplying the other. An INNER turn tests for no edges. */
INLINE void take_turn(turn kind, sums *s, factors *held, operand *a, operand *b, seat own, int depth_left,
                      int arriving) {
    run a_share[LARGEST_SHARE], b_share[LARGEST_SHARE];
    fetch(a_share, a, depth_left, kind == INNER);
    fetch(b_share, b, depth_left, kind == INNER);
    if (kind != FIRST)
        multiply_slice(s, held, a, b, own, arriving ^ 1);
    stash(a_share, a, arriving);
    stash(b_share, b, arriving);
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void add_up(sums *s, operand *a, operand *b, seat own, int k) {
    factors held = {0};
    take_turn(FIRST, s, &held, a, b, own, k, 0);
    int depth_left = k - TILE_K, arriving = 1;
#if !IS_CPU
    for (; a->whole && b->whole && depth_left >= TILE_K; depth_left -= TILE_K, arriving ^= 1)
        take_turn(INNER, s, &held, a, b, own, depth_left, arriving);
#endif
    for (; depth_left > -TILE_K; depth_left -= TILE_K, arriving ^= 1)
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
 */
INLINE int2 find_tile(uint tile, uint tiles_m, uint tiles_n) {
    uint band = tile / tiles_m / BAND * BAND, width = min(tiles_n - band, (uint)BAND);
    uint in_band = tile - band * tiles_m;
    return (int2)(in_band / width * TILE_M, (band + in_band % width) * TILE_N);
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
    local real a_slices[2 * SLICE_SIZE(TILE_M)] __attribute__((aligned(128)));
    local real b_slices[2 * SLICE_SIZE(TILE_N)] __attribute__((aligned(128)));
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
