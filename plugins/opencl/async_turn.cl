/* A turn for dgemm on NVIDIA's matrix units, which would outrun copies through registers. cp.async copies
 * straight to local memory, two slices ahead. It cannot transpose, so lines that lie along k stay that way.
 *
 * The order of k within a slice is free. An item takes two adjacent depths, one for each of the slice's two
 * steps, so that it reads pairs whichever way the lines lie. */
#if ASYNC

/* Even lines come first, then odd ones on the other half of the banks. */
#define AT_LINE(line, breadth) ((line) % 2 * ((breadth) / 2 + 1) * TILE_K + (line) / 2 * TILE_K)

INLINE int line_start(const operand *x, uint line) {
    return x->along_k ? AT_LINE(line, x->breadth) : AT_DEPTH(line, x->breadth);
}

/* Elements from `count` on become zeros, and are not read. */
INLINE void copy_run(local real *to, global const real *from, bool whole, int count) {
    uint address = (size_t)to;
    if (whole) {
        __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from));
        return;
    }
    UNROLL for (int i = 0; i < VECTOR; i++) {
        __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(address + 8 * i), "l"(from + i),
                         "r"(i < count ? 8 : 0));
    }
}

INLINE void copy_share(const operand *x, int slice, bool whole, int depth_left) {
    local real *first = find_plane(x, slice, 0) + line_start(x, x->line) + x->place;
    UNROLL for (int i = 0; i < LARGEST_SHARE; i++) {
        if (i < SHARE(x->breadth))
            copy_run(first + line_start(x, i * x->line_step), find_run(x, i), whole,
                     count_in_run(x, i, depth_left));
    }
}

INLINE void fetch(operand *x, int slice, int depth_left, bool known_whole) {
    if (known_whole || is_whole(x, depth_left))
        copy_share(x, slice, true, depth_left);
    else
        copy_share(x, slice, false, depth_left);
    advance(x);
}

/* Reads two adjacent places of the breadth, from `own + offset`, at both of an item's depths. */
INLINE void read_square(real2 *early, real2 *late, const operand *x, int slice, int depth, uint own,
                        int offset) {
    local const real *start = find_plane(x, slice, 0);
    start += x->along_k ? own / 2 * TILE_K + line_start(x, offset) + 2 * depth
                        : line_start(x, 2 * depth) + own + offset;
    real2 u = *(local const real2 *)start, v = *(local const real2 *)(start + line_start(x, 1));
    *early = x->along_k ? (real2)(u.x, v.x) : u;
    *late = x->along_k ? (real2)(u.y, v.y) : v;
}

/* The second step is held over the barrier, to hide the wait for the next slice's reads. */
INLINE void multiply_slice(sums *s, factors *held, const operand *a, const operand *b, seat own, int slice) {
    factors f;
    add_products(s, held);
    UNROLL for (int i = 0; i < BLOCKS_M; i++) {
        read_square(&f.a[0][i], &held->a[0][i], a, slice, own.depth, own.row, i * BLOCK_STEP_M);
    }
    UNROLL for (int j = 0; j < BLOCKS_N; j++) {
        read_square(&f.b[0][j], &held->b[0][j], b, slice, own.depth, own.b_column, j * BLOCK_STEP_N);
    }
    add_products(s, &f);
}

INLINE void take_turn(turn kind, sums *s, factors *held, operand *a, operand *b, seat own, int depth_left,
                      int arriving) {
    fetch(a, arriving, depth_left, kind == INNER);
    fetch(b, arriving, depth_left, kind == INNER);
    __asm__ volatile("cp.async.commit_group;");
    if (kind != FIRST)
        multiply_slice(s, held, a, b, own, after(arriving));
    __asm__ volatile("cp.async.wait_group 1;" ::: "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
