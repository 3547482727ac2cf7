/* Brings slices of a and b, TILE_K deep, from global memory through registers into local memory.
 *
 * The two are treated alike: `breadth` is the direction of m for a and of n for b. In global memory a slice
 * is a set of lines that lie along k or along the breadth. In local memory it is always
 * [part][depth][breadth]. */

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
    local real *slices; /* two of them */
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

INLINE void load_share(run *share, const operand *x, bool whole, int depth_left) {
    int places_left = (x->along_k ? depth_left : x->breadth_left) - x->place;
    int lines_left = (x->along_k ? x->breadth_left : depth_left) - x->line;
    UNROLL_ON_GPU for (int i = 0; i < LARGEST_SHARE; i++) {
        int line = i * x->line_step;
        if (i < SHARE(x->breadth))
            share[i] = load_run(x->next + PARTS * line * x->ld, whole, line < lines_left ? places_left : 0);
    }
}

/* Reads this item's share of the next slice. One branch for all its runs lets their loads overlap. */
INLINE void fetch(run *share, operand *x, int depth_left, bool known_whole) {
    if (known_whole || (x->whole && depth_left >= TILE_K))
        load_share(share, x, true, depth_left);
    else
        load_share(share, x, false, depth_left);
    x->next += PARTS * TILE_K * (x->along_k ? 1 : x->ld);
}

INLINE local real *find_plane(const operand *x, int slice, int part) {
    return x->slices + slice * SLICE_SIZE(x->breadth) + part * AT_DEPTH(TILE_K, x->breadth);
}

INLINE void stash_part(local real *plane, const operand *x, int lines_on, reals value) {
    if (x->along_k) {
        local real *first = plane + AT_DEPTH(x->place, x->breadth) + x->line + lines_on;
        lanes column;
        column.vectors[0] = value;
        UNROLL for (int i = 0; i < VECTOR; i++) {
            first[AT_DEPTH(i, x->breadth)] = column.scalars[i];
        }
    } else {
        local real *first = plane + AT_DEPTH(x->line, x->breadth) + x->place;
        *(local reals *)(first + AT_DEPTH(lines_on, x->breadth)) = value;
    }
}

INLINE void stash(const run *share, const operand *x, int slice) {
    UNROLL_ON_GPU for (int i = 0; i < LARGEST_SHARE; i++) {
        UNROLL for (int p = 0; p < PARTS; p++) {
            if (i < SHARE(x->breadth))
                stash_part(find_plane(x, slice, p), x, i * x->line_step,
                           p == 1 && x->conjugates ? -share[i].part[p] : share[i].part[p]);
        }
    }
}
