/* A run is VECTOR elements that are adjacent in global memory, held with real and imaginary parts apart so
 * that complex products are made of real ones. Where a run is not `whole` (aligned, and inside its matrix),
 * only its first `count` elements are touched, and the others read as zero. */

#define PARTS (1 + IS_COMPLEX)

typedef VECTOR_OF(REAL, VECTOR) reals;

typedef struct {
    reals part[PARTS];
} run;

typedef union {
    reals vectors[PARTS];
    real scalars[PARTS * VECTOR];
} lanes;

INLINE run load_run(global const real *address, bool whole, int count) {
    lanes memory;
    if (whole) {
        UNROLL for (int p = 0; p < PARTS; p++) {
            memory.vectors[p] = ((global const reals *)address)[p];
        }
    } else {
        UNROLL_ON_GPU for (int i = 0; i < PARTS * VECTOR; i++) {
            memory.scalars[i] = i / PARTS < count ? address[i] : 0;
        }
    }
    run result;
#if IS_COMPLEX
    result.part[0] = (reals)(memory.vectors[0].even, memory.vectors[1].even);
    result.part[1] = (reals)(memory.vectors[0].odd, memory.vectors[1].odd);
#else
    result.part[0] = memory.vectors[0];
#endif
    return result;
}

INLINE void store_run(global real *address, bool whole, int count, run value) {
    lanes memory;
#if IS_COMPLEX
    reals low = 0, high = 0;
    low.even = value.part[0].lo, low.odd = value.part[1].lo;
    high.even = value.part[0].hi, high.odd = value.part[1].hi;
    memory.vectors[0] = low, memory.vectors[1] = high;
#else
    memory.vectors[0] = value.part[0];
#endif
    if (whole) {
        UNROLL for (int p = 0; p < PARTS; p++)((global reals *)address)[p] = memory.vectors[p];
    } else {
        UNROLL_ON_GPU for (int i = 0; i < PARTS * VECTOR; i++) {
            if (i / PARTS < count)
                address[i] = memory.scalars[i];
        }
    }
}

INLINE run scale_run(run value, real2 factor) {
    run result;
    UNROLL for (int p = 0; p < PARTS; p++) {
        result.part[p] = factor.x * value.part[p];
    }
#if IS_COMPLEX
    /* A real factor must not turn an infinity in one part into a NaN in the other. */
    result.part[0] -= factor.y == 0 ? 0 : factor.y * value.part[1];
    result.part[1] += factor.y == 0 ? 0 : factor.y * value.part[0];
#endif
    return result;
}

INLINE run add_runs(run left, run right) {
    UNROLL for (int p = 0; p < PARTS; p++) {
        left.part[p] += right.part[p];
    }
    return left;
}

INLINE bool is_aligned(long offset, long ld) {
    return ((offset | ld) * PARTS & (VECTOR - 1)) == 0;
}
