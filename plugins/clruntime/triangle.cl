/* trsm for a lower triangle of order up to ORDER, on the left of x. Strides of either sign turn every other
 * case into this one.
 *
 * A work-group of SIDE x SIDE items keeps SIDE columns of x in local memory, and goes down the triangle in
 * panels of SIDE rows. Nothing is multiplied by the zeros above the diagonal, which would spread NaNs. */

#define PANELS (ORDER / SIDE)

#if IS_COMPLEX
typedef real2 element;
#define ONE ((element)(1, 0))

INLINE element times(element a, element b) {
    return (element)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE element scaled(element a, real2 factor) {
    return factor.y == 0 ? a * factor.x : times(a, factor);
}

INLINE element conjugate(element a) {
    return (element)(a.x, -a.y);
}

/* Smith's method, which squares nothing. Halving huge operands keeps its sums finite too. */
INLINE element over(element a, element b) {
    if (any(fmax(fabs(a), fabs(b)) > REAL_MAX / 2))
        a *= 0.5f, b *= 0.5f;
    if (fabs(b.x) < fabs(b.y))
        a = conjugate(a.yx), b = conjugate(b.yx);
    real ratio = b.y / b.x;
    return (element)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
}
#else
typedef real element;
#define ONE ((element)1)

INLINE element times(element a, element b) {
    return a * b;
}

INLINE element scaled(element a, real2 factor) {
    return a * factor.x;
}

INLINE element conjugate(element a) {
    return a;
}

INLINE element over(element a, element b) {
    return a / b;
}
#endif

/* The padding spreads a column over the banks of local memory. */
typedef element line[ORDER + 1];

typedef struct {
    global element *first;
    long down, across; /* the steps to the next row and the next column */
    int row, column;   /* this item's place in a square, such that neighbours touch neighbouring addresses */
} view;

INLINE view make_view(global element *first, long down, long across) {
    int fast = get_local_id(0) % SIDE, slow = get_local_id(0) / SIDE;
    bool by_columns = down == 1 || down == -1;
    view result = {first, down, across, by_columns ? fast : slow, by_columns ? slow : fast};
    return result;
}

INLINE global element *at(view matrix, int row, int column) {
    return matrix.first + row * matrix.down + column * matrix.across;
}

/* Ones stand in for whatever may not be read. */
INLINE void fetch_panel(element *share, view a, int top, int order, bool is_unit) {
    int row = top + a.row;
    UNROLL_ON_GPU for (int i = 0; i < PANELS; i++) {
        int column = i * SIDE + a.column;
        share[i] = row < order && column <= row - is_unit ? *at(a, row, column) : ONE;
    }
}

INLINE element inner_product(local const element *a, local const element *x, int length) {
    element sum = 0;
    for (int i = 0; i < length; i++)
        sum += times(a[i], x[i]);
    return sum;
}

/* Solves one column of x against the square on the panel's diagonal. */
INLINE void substitute(local const line *panel, local element *x, int top, bool is_unit) {
    element rest[SIDE];
    UNROLL_ON_GPU for (int i = 0; i < SIDE; i++) {
        rest[i] = x[top + i];
    }
    UNROLL_ON_GPU for (int j = 0; j < SIDE; j++) {
        element solved = is_unit ? rest[j] : over(rest[j], panel[j][top + j]);
        x[top + j] = solved;
        UNROLL_ON_GPU for (int i = 0; i < SIDE; i++) {
            if (i > j)
                rest[i] -= times(panel[i][top + j], solved);
        }
    }
}

KERNEL triangle(int is_unit, int conjugates, int order, int columns, real2 alpha, global element *a_memory,
                long a_offset, long a_down, long a_across, global element *x_memory, long x_offset,
                long x_down, long x_across) {
    local line panel[SIDE], x_columns[SIDE];
    int left = get_group_id(0) * SIDE;
    view a = make_view(a_memory + a_offset, a_down, a_across);
    view x = make_view(x_memory + x_offset + left * x_across, x_down, x_across);
    local element *x_column = x_columns[x.column];
    int rows = x.column < columns - left ? order : 0;

    element share[PANELS];
    UNROLL_ON_GPU for (int i = 0; i < PANELS; i++) {
        int row = i * SIDE + x.row;
        share[i] = row < rows ? *at(x, row, x.column) : ONE;
    }
    UNROLL_ON_GPU for (int i = 0; i < PANELS; i++) {
        x_column[i * SIDE + x.row] = scaled(share[i], alpha);
    }
    fetch_panel(share, a, 0, order, is_unit);

    for (int top = 0; top < order; top += SIDE) {
        UNROLL_ON_GPU for (int i = 0; i < PANELS; i++) {
            panel[a.row][i * SIDE + a.column] = conjugates ? conjugate(share[i]) : share[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch_panel(share, a, top + SIDE, order, is_unit);
        int row = top + x.row;
        x_column[row] -= inner_product(panel[x.row], x_column, top);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) < SIDE)
            substitute(panel, x_columns[get_local_id(0)], top, is_unit);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row < rows)
            *at(x, row, x.column) = x_column[row];
    }
}
