/* The loops of pack.c that depend on the element type. */

VECTORISED static void TYPED(scale_add)(void *to, const void *from, int64_t count, scalar beta) {
    ELEMENT *restrict out = to;
    const ELEMENT *restrict in = from;
    ELEMENT factor = (ELEMENT)beta;
    if (in)
        for (int64_t i = 0; i < count; i++)
            out[i] = factor * out[i] + in[i];
    else
        for (int64_t i = 0; i < count; i++)
            out[i] = factor * out[i];
}

VECTORISED static bool TYPED(all_finite)(const void *from, int64_t count) {
    const REAL *in = from;
    int found = 0;
    for (int64_t i = 0; i < count * (1 + IS_COMPLEX); i++)
        found |= in[i] - in[i] != 0; /* NOLINT(misc-redundant-expression): NaN for Inf and NaN alone */
    return !found;
}

/* In lanes, so that the compiler may vectorise the sum. */
VECTORISED static double TYPED(sum_magnitudes)(const void *from, int64_t count) {
    enum { LANES = 128 / sizeof(REAL) };
    const REAL *in = from;
    REAL lanes[LANES] = {0};
    int64_t i = 0, length = count * (1 + IS_COMPLEX);
    for (; i + LANES <= length; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += (REAL)__builtin_fabs(in[i + lane]);
    double sum = 0;
    for (int lane = 0; i && lane < LANES; lane++)
        sum += lanes[lane];
    for (; i < length; i++)
        sum += __builtin_fabs(in[i]);
    return sum;
}

/* to(i, j) = from(j, i), a cache line of `to` at a time. */
static void TYPED(transpose)(void *to, int64_t to_ld, const void *from, int64_t from_ld, int64_t rows,
                             int64_t columns, bool conjugated) {
    enum { LINE = 64 / sizeof(ELEMENT) };
    ELEMENT *restrict out = to;
    const ELEMENT *restrict in = from;
    for (int64_t top = 0; top < rows; top += LINE) {
        int64_t bottom = min_int(top + LINE, rows);
        for (int64_t i = bottom; i < min_int(bottom + LINE, rows); i++)
            for (int64_t j = 0; j < columns; j += LINE)
                __builtin_prefetch(&in[j + i * from_ld], 0, 2);
        for (int64_t j = 0; j < columns; j++)
            for (int64_t i = top; i < bottom; i++)
                out[i + j * to_ld] =
                    IS_COMPLEX && conjugated ? (ELEMENT)conjugate(in[j + i * from_ld]) : in[j + i * from_ld];
    }
}
