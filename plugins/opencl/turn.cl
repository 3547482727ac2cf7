/* A turn brings in one slice of each operand, through registers, while it multiplies the slice before. */
#if !ASYNC

INLINE void load_share(run *share, const operand *x, bool whole, int depth_left) {
    UNROLL_ON_GPU for (int i = 0; i < LARGEST_SHARE; i++) {
        if (i < SHARE(x->breadth))
            share[i] = load_run(find_run(x, i), whole, count_in_run(x, i, depth_left));
    }
}

/* Reads this item's share of the next slice. One branch for all its runs lets their loads overlap. */
INLINE void fetch(run *share, operand *x, int depth_left, bool known_whole) {
    if (known_whole || is_whole(x, depth_left))
        load_share(share, x, true, depth_left);
    else
        load_share(share, x, false, depth_left);
    advance(x);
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

INLINE void take_turn(turn kind, sums *s, factors *held, operand *a, operand *b, seat own, int depth_left,
                      int arriving) {
    run a_share[LARGEST_SHARE], b_share[LARGEST_SHARE];
    fetch(a_share, a, depth_left, kind == INNER);
    fetch(b_share, b, depth_left, kind == INNER);
    if (kind != FIRST)
        multiply_slice(s, held, a, b, own, after(arriving));
    stash(a_share, a, arriving);
    stash(b_share, b, arriving);
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
