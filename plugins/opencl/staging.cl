/* Slices of a and b, TILE_K deep, on their way from global to local memory.
 *
 * The two are treated alike: `breadth` is the direction of m for a and of n for b. In global memory a slice
 * is a set of lines that lie along k or along the breadth. In local memory it is [part][depth][breadth]. */

/* The slices of each operand that local memory holds. */
#define STAGES (ASYNC ? 3 : 2)

/* Padding after each depth, and for the matrix instruction after every fourth, spreads both the reads and the
 * transposing writes over the banks of local memory. */
#define PADDING (VECTOR > 4 ? VECTOR : 4)
#define AT_DEPTH(depth, breadth) ((depth) * ((breadth) + PADDING) + (MMA ? (depth) / 4 * 4 : 0))
#define SLICE_SIZE(breadth) (PARTS * AT_DEPTH(TILE_K, breadth))

/* The runs of a slice that one work-item moves. */
#define SHARE(breadth) (TILE_K * (breadth) / VECTOR / GROUP_SIZE)
#define LARGEST_SHARE SHARE(TILE_M > TILE_N ? TILE_M : TILE_N)

typedef struct {
    int breadth;
    bool along_k, conjugates;
    local real *slices;
    long ld;
    int breadth_left;           /* from the start of the tile to the edge of the matrix */
    bool whole;                 /* whether all runs are, in a slice of full depth */
    int line, place, line_step; /* where this item's first run lies, and the lines between its runs */
    global const real *next;    /* that run, in the next slice */
} operand;

INLINE void aim(operand *x, global const real *memory, long offset, int start, int size) {
    uint runs_in_line = (x->along_k ? TILE_K : x->breadth) / VECTOR, item = get_local_id(0);
    x->breadth_left = size - start;
    x->whole = is_aligned(offset, x->ld) && x->breadth_left >= x->breadth;
    x->line = item / runs_in_line;
    x->place = item % runs_in_line * VECTOR;
    x->line_step = GROUP_SIZE / runs_in_line;
    x->next = memory + PARTS * (offset + start * (x->along_k ? x->ld : 1) + x->line * x->ld + x->place);
}

/* This item's run number i in the next slice. */
INLINE global const real *find_run(const operand *x, int i) {
    return x->next + PARTS * (i * x->line_step) * x->ld;
}

/* How many of that run's elements lie inside the matrix: may be negative, or more than a run has. */
INLINE int count_in_run(const operand *x, int i, int depth_left) {
    int places_left = (x->along_k ? depth_left : x->breadth_left) - x->place;
    int lines_left = (x->along_k ? x->breadth_left : depth_left) - x->line;
    return i * x->line_step < lines_left ? places_left : 0;
}

INLINE bool is_whole(const operand *x, int depth_left) {
    return x->whole && depth_left >= TILE_K;
}

INLINE void advance(operand *x) {
    x->next += PARTS * TILE_K * (x->along_k ? 1 : x->ld);
}

INLINE local real *find_plane(const operand *x, int slice, int part) {
    return x->slices + slice * SLICE_SIZE(x->breadth) + part * AT_DEPTH(TILE_K, x->breadth);
}

INLINE int after(int slice) {
    return STAGES == 2 ? slice ^ 1 : slice == STAGES - 1 ? 0 : slice + 1;
}

/* A FIRST turn has nothing to multiply yet, and an INNER one tests for no edges. */
typedef enum { FIRST, INNER, ANY } turn;
