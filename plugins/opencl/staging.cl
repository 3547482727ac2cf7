/* Brings slices of a and b, TILE_K deep, from global memory through registers into local memory.
 *
 * The two are treated alike: `breadth` is the direction of m for a and of n for b. In global memory a slice
 * is a set of lines that lie along k or along the breadth. In local memory it is always
 * [part][depth][breadth]. */

/* The padding spreads successive depths over the banks of local memory. */
#define PITCH(breadth) ((breadth) + (VECTOR > 4 ? VECTOR : 4))
#define SLICE_SIZE(breadth) (PARTS * TILE_K * PITCH(breadth))
#define SHARE(breadth) (TILE_K * (breadth) / VECTOR / GROUP_SIZE)
#define LARGEST_SHARE SHARE(TILE_M > TILE_N ? TILE_M : TILE_N)

typedef struct {
    int breadth;
    bool along_k;
    int line, place, line_step; /* where this item's first run lies, and the lines between its runs */
    int breadth_left;           /* from the start of the tile to the edge of the matrix */
    bool whole;
    long ld;
    global const real *next;
} operand;

INLINE operand make_operand(global const real *memory, long offset, long ld, int breadth, bool along_k,
                            int start, int size) {
    uint runs_in_line = (along_k ? TILE_K : breadth) / VECTOR, item = get_local_id(0);
    operand x;
    x.breadth = breadth;
    x.along_k = along_k;
    x.line = item / runs_in_line;
    x.place = item % runs_in_line * VECTOR;
    x.line_step = GROUP_SIZE / runs_in_line;
    x.breadth_left = size - start;
    x.whole = is_aligned(offset, ld) && x.breadth_left >= breadth;
    x.ld = ld;
    x.next = memory + PARTS * (offset + start * (along_k ? ld : 1) + x.line * ld + x.place);
    return x;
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
INLINE void fetch(run *share, operand *x, int depth_left) {
    if (x->whole && depth_left >= TILE_K)
        load_share(share, x, true, depth_left);
    else
        load_share(share, x, false, depth_left);
    x->next += PARTS * TILE_K * (x->along_k ? 1 : x->ld);
}

INLINE void stash_part(local real *plane, const operand *x, int line, reals value) {
    if (x->along_k) {
        lanes column;
        column.vectors[0] = value;
        UNROLL for (int i = 0; i < VECTOR; i++) {
            plane[(x->place + i) * PITCH(x->breadth) + line] = column.scalars[i];
        }
    } else {
        *(local reals *)(plane + line * PITCH(x->breadth) + x->place) = value;
    }
}

INLINE void stash(local real *slice, const run *share, const operand *x, bool conjugates) {
    UNROLL_ON_GPU for (int i = 0; i < LARGEST_SHARE; i++) {
        UNROLL for (int p = 0; p < PARTS; p++) {
            if (i < SHARE(x->breadth))
                stash_part(slice + p * TILE_K * PITCH(x->breadth), x, x->line + i * x->line_step,
                           p == 1 && conjugates ? -share[i].part[p] : share[i].part[p]);
        }
    }
}
