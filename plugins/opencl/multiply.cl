/* The arithmetic. The innermost product adds to an item's sums for one run of rows in four adjacent columns.
 *
 * Work-items form teams of TEAM_M x TEAM_N, the size of an NVIDIA warp where the group is large enough. Each
 * version says how deep one step goes, and where in its team's patch an item reads and writes. */

#define ITEMS_M (TILE_M / ITEM_M)
#define ITEMS_N (TILE_N / ITEM_N)
#define TEAM_M (ITEMS_M < 8 ? ITEMS_M : 8)
#define TEAM_N (ITEMS_N < 4 ? ITEMS_N : 4)

typedef struct {
    int row, column;     /* of its first sum */
    int b_column, depth; /* of what it reads */
} seat;

#if MMA == 0

#define STEP 1
typedef real4 b_piece;

INLINE seat seat_in_team(uint member) {
    seat result = {member % TEAM_M * VECTOR, member / TEAM_M * 4, member / TEAM_M * 4, 0};
    return result;
}

INLINE void multiply_add(reals *sums, reals a, b_piece b) {
    sums[0] += a * b.s0;
    sums[1] += a * b.s1;
    sums[2] += a * b.s2;
    sums[3] += a * b.s3;
}

#else

/* NVIDIA's double-precision matrix instruction, MMA x 8 x 4, which a warp runs together. Its rows and columns
 * are dealt to ours so that each item reads adjacent pairs and ends with sums laid out as above. */
#define STEP 4
typedef real2 b_piece;

INLINE seat seat_in_team(uint member) {
    seat result = {member / 4 * 2, member % 4 * 4, member / 4 * 2, member % 4};
    return result;
}

INLINE void mma(reals *left, reals *right, reals a, real b) {
    real c0 = left->x, c1 = right->x, c2 = left->y, c3 = right->y;
#if MMA == 16
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
                     "{%0,%1,%2,%3};"
                     : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
                     : "d"(a.x), "d"(a.y), "d"(b));
#else
    __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%6}, {%0,%1};"
                     "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3}, {%5}, {%6}, {%2,%3};"
                     : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
                     : "d"(a.x), "d"(a.y), "d"(b));
#endif
    *left = (reals)(c0, c2);
    *right = (reals)(c1, c3);
}

INLINE void multiply_add(reals *sums, reals a, b_piece b) {
    mma(&sums[0], &sums[2], a, b.x);
    mma(&sums[1], &sums[3], a, b.y);
}

#endif

#define BLOCKS_M (ITEM_M / VECTOR)
#define BLOCKS_N (ITEM_N / 4)
#define BLOCK_STEP_M (TEAM_M * VECTOR)
#define BLOCK_STEP_N (TEAM_N * 4)

/* What an item needs for one step along k. */
typedef struct {
    reals a[PARTS][BLOCKS_M];
    b_piece b[PARTS][BLOCKS_N];
} factors;

typedef struct {
    reals at[PARTS][BLOCKS_N][BLOCKS_M][4];
} sums;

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
