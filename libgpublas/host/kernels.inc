/* The loops of kernels.c. Complex values are held as separate vectors of real and imaginary parts. */

#define LANES ((int)(VECTOR_BYTES / sizeof(REAL)))
#define VECTOR TYPED(vector)
typedef REAL VECTOR __attribute__((vector_size(VECTOR_BYTES)));

/* Up to LANES rows of op(a), a column to a vector. */
struct TYPED(sliver) {
    VECTOR part[1 + IS_COMPLEX][SLIVER_DEPTH];
    int rows, depth;
};

static INLINED void TYPED(load_sliver)(struct TYPED(sliver) * sliver, const ELEMENT *a, struct steps step) {
    for (int l = 0; l < sliver->depth; l++, a += step.across) {
        if (!IS_COMPLEX && step.down == 1 && sliver->rows == LANES) {
            memcpy(&sliver->part[0][l], a, VECTOR_BYTES);
            continue;
        }
        for (int part = 0; part <= IS_COMPLEX; part++)
            sliver->part[part][l] = (VECTOR){0};
        for (int i = 0; i < sliver->rows; i++) {
            sliver->part[IS_COMPLEX][l][i] = step.imaginary_sign * __imag__ a[i * step.down];
            sliver->part[0][l][i] = __real__ a[i * step.down];
        }
    }
}

static INLINED void TYPED(store_column)(ELEMENT *c, int rows, const VECTOR *sum, ELEMENT alpha,
                                        ELEMENT beta) {
    if (!IS_COMPLEX && rows == LANES) {
        VECTOR value = __real__ alpha * sum[0], old;
        if (beta != 0) {
            memcpy(&old, c, VECTOR_BYTES);
            value += __real__ beta * old;
        }
        memcpy(c, &value, VECTOR_BYTES);
        return;
    }
    for (int i = 0; i < rows; i++) {
        ELEMENT value = (ELEMENT)__builtin_complex(sum[0][i], sum[IS_COMPLEX][i]);
        value = alpha == 1 ? value : alpha * value;
        c[i] = beta == 0 ? value : beta == 1 ? c[i] + value : beta * c[i] + value;
    }
}

static INLINED void TYPED(multiply_sliver)(const struct TYPED(sliver) * sliver, const ELEMENT *b,
                                           struct steps step, int columns, ELEMENT *c, int64_t ldc,
                                           ELEMENT alpha, ELEMENT beta) {
    VECTOR sum[TILE_COLUMNS][1 + IS_COMPLEX] = {0};
    for (int l = 0; l < sliver->depth; l++, b += step.down) {
        VECTOR real = sliver->part[0][l];
#pragma GCC unroll 4
        for (int j = 0; j < TILE_COLUMNS; j++) {
            ELEMENT factor = b[min_int(j, columns - 1) * step.across];
            sum[j][0] += real * __real__ factor;
            if (IS_COMPLEX) {
                VECTOR imaginary = sliver->part[IS_COMPLEX][l];
                REAL factor_imaginary = step.imaginary_sign * __imag__ factor;
                sum[j][0] -= imaginary * factor_imaginary;
                sum[j][IS_COMPLEX] += real * factor_imaginary + imaginary * __real__ factor;
            }
        }
    }
#pragma GCC unroll 4
    for (int j = 0; j < TILE_COLUMNS; j++) {
        VECTOR column[] = {sum[j][0], sum[j][IS_COMPLEX]};
        if (j < columns)
            TYPED(store_column)(c + j * ldc, sliver->rows, column, alpha, beta);
    }
}

VECTORISED static void TYPED(gemm)(const gpublas_op *op, int64_t item) {
    const ELEMENT *a = (void *)matrix_address(&op->a, TYPE, item),
                  *b = (void *)matrix_address(&op->b, TYPE, item);
    ELEMENT *c = (void *)matrix_address(&op->c, TYPE, item);
    struct steps in_a = steps_by_letter(op->transa, op->a.ld);
    struct steps in_b = steps_by_letter(op->transb, op->b.ld);
    int64_t ldc = op->c.ld;
    struct TYPED(sliver) sliver;
    for (int64_t l = 0; l < op->k; l += SLIVER_DEPTH)
        for (int64_t i = 0; i < op->m; i += LANES) {
            sliver.rows = (int)min_int(LANES, op->m - i);
            sliver.depth = (int)min_int(SLIVER_DEPTH, op->k - l);
            TYPED(load_sliver)(&sliver, a + i * in_a.down + l * in_a.across, in_a);
            ELEMENT alpha = (ELEMENT)op->alpha, beta = l ? 1 : (ELEMENT)op->beta;
            for (int64_t j = 0; j < op->n; j += TILE_COLUMNS) {
                const ELEMENT *from = b + l * in_b.down + j * in_b.across;
                int columns = (int)min_int(TILE_COLUMNS, op->n - j);
                TYPED(multiply_sliver)(&sliver, from, in_b, columns, c + i + j * ldc, ldc, alpha, beta);
            }
        }
}

static ELEMENT TYPED(element)(const ELEMENT *a, struct steps step, int64_t i, int64_t j) {
    ELEMENT value = a[i * step.down + j * step.across];
    return step.imaginary_sign < 0 ? (ELEMENT)conjugate(value) : value;
}

static void TYPED(triangle)(const struct task *task) {
    const struct view *left = &task->term[0].left;
    const ELEMENT *a = (void *)matrix_address(&left->matrix, TYPE, 0);
    struct steps in_a = steps_for(left->transposed, left->conjugated, left->matrix.ld);
    struct steps in_x = steps_for(task->out.transposed, false, task->out.matrix.ld);

    bool lower = left->lower != left->transposed, solves = task->routine == GPUBLAS_TRSM;
    int64_t order = left->rows;
    for (int64_t j = 0; j < view_width(&task->out); j++) {
        ELEMENT *x = (ELEMENT *)matrix_address(&task->out.matrix, TYPE, 0) + j * in_x.across;
        for (int64_t turn = 0; turn < order; turn++) {
            int64_t i = lower == solves ? turn : order - 1 - turn;
            ELEMENT sum = 0, value = x[i * in_x.down];
            for (int64_t l = lower ? 0 : i + 1; l < (lower ? i : order); l++)
                sum += TYPED(element)(a, in_a, i, l) * x[l * in_x.down];
            if (solves)
                x[i * in_x.down] = left->unit ? value - sum : (value - sum) / TYPED(element)(a, in_a, i, i);
            else
                x[i * in_x.down] = sum + (left->unit ? value : value * TYPED(element)(a, in_a, i, i));
        }
    }
}

#if !IS_COMPLEX
VECTORISED static double TYPED(dot)(const void *first, int64_t x_step, const void *second, int64_t y_step,
                                    int64_t count) {
    const REAL *x = first, *y = second;
    VECTOR even = {0}, odd = {0}, from_x[2], from_y[2];
    int64_t i = 0;
    for (; x_step == 1 && y_step == 1 && i + 2 * LANES <= count; i += 2 * LANES) {
        for (int half = 0; half < 2; half++) {
            __builtin_prefetch(x + i + (DOT_LINES_AHEAD + half) * LANES, 0, 2);
            __builtin_prefetch(y + i + (DOT_LINES_AHEAD + half) * LANES, 0, 2);
            memcpy(&from_x[half], x + i + half * LANES, VECTOR_BYTES);
            memcpy(&from_y[half], y + i + half * LANES, VECTOR_BYTES);
        }
        even += from_x[0] * from_y[0];
        odd += from_x[1] * from_y[1];
    }
    double sum = 0;
    for (int lane = 0; i && lane < LANES; lane++)
        sum += (double)even[lane] + odd[lane];
    for (; i < count; i++)
        sum += (double)x[i * x_step] * y[i * y_step];
    return sum;
}
#endif

#undef LANES
#undef VECTOR
