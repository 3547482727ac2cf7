#include "lapack/algebra.h"

#include "call/op.h"

void add(struct job *job, double alpha, struct view a, double beta, struct view c) {
    if (c.rows && c.columns)
        job_step(job,
                 (gpublas_step){GPUBLAS_ADD,
                                .add = {view_letter(&a), c.rows, c.columns, alpha, beta, a.matrix, c.matrix}},
                 OUTCOME_INACCURATE);
}

struct view copy(struct job *job, struct view a) {
    struct view c = job_matrix(job, view_height(&a), view_width(&a));
    add(job, 1, a, 0, c);
    return c;
}

/* With no `amounts`, each element gets `amount`. */
static void add_to_diagonal(struct job *job, struct view a, const double *amounts, double amount) {
    struct view row = job_host_matrix(job, 1, min_int(a.rows, a.columns));
    for (int64_t j = 0; j < row.columns; j++)
        view_store(&row, job_type(job), 0, j, amounts ? amounts[j] : amount);
    add(job, 1, job_send(job, row), 1, diagonal_of(a));
}

void shift_diagonal(struct job *job, struct view a, double amount) {
    add_to_diagonal(job, a, NULL, amount);
}

struct view diagonal_from(struct job *job, const double *values, int64_t count) {
    struct view c = diagonal_matrix(job, count, count, 0);
    add_to_diagonal(job, c, values, 0);
    return c;
}

struct view with_zeros_below(struct job *job, struct view a, int64_t rows) {
    struct view c = diagonal_matrix(job, rows, view_width(&a), 0);
    add(job, 1, a, 0, rows_of(c, 0, view_height(&a)));
    return c;
}

struct view diagonal_matrix(struct job *job, int64_t rows, int64_t columns, double diagonal) {
    struct view c = job_matrix(job, rows, columns);
    add(job, 0, c, 0, c);
    if (diagonal != 0)
        shift_diagonal(job, c, diagonal);
    return c;
}

gpublas_op operation_on(gpublas_type type, gpublas_routine routine, struct view a, struct view c) {
    gpublas_op op = op_plain(routine, type, c.rows, c.columns, view_width(&a));
    op.transa = view_letter(&a);
    op.uplo = a.lower ? 'L' : 'U';
    op.diag = a.unit ? 'U' : 'N';
    op.a = a.matrix;
    op.c = c.matrix;
    return op;
}

void multiply(struct job *job, double alpha, struct view a, struct view b, double beta, struct view c) {
    gpublas_routine hermitian = gpublas_type_is_complex(job_type(job)) ? GPUBLAS_HEMM : GPUBLAS_SYMM;
    gpublas_op op = operation_on(job_type(job), a.shape == HERMITIAN ? hermitian : GPUBLAS_GEMM, a, c);
    op.transb = view_letter(&b);
    op.b = b.matrix;
    op.alpha = alpha;
    op.beta = beta;
    job_operate(job, &op);
}

/* y += a x for `count` blocks, each `step` rows and columns after the last. */
static void add_block_products(struct job *job, struct view a, struct region block, struct view x,
                               struct view y, int64_t count, int64_t step) {
    struct view part = view_part(general(a), block), out = rows_of(y, block.row, block.rows);
    gpublas_op op = operation_on(job_type(job), GPUBLAS_GEMM, part, out);
    op.b = rows_of(x, block.column, block.columns).matrix;
    op.beta = 1;
    op.batch = count;
    op.a.stride = step * (a.matrix.ld + 1);
    op.b.stride = op.c.stride = step;
    if (!region_is_empty(block))
        job_operate(job, &op);
}

/* A triangle is its diagonal and, for each power of two, a run of squares of that size. As batches of gemms
 * these take a quarter of the time of a library's trmm on a few columns. */
static struct view trapezoid_times(struct job *job, struct view a, struct view x) {
    bool is_lower = a.lower != a.transposed;
    int64_t rows = view_height(&a), columns = view_width(&a), order = min_int(rows, columns);
    struct view y = diagonal_matrix(job, is_lower ? rows : order, x.columns, 0);
    if (a.unit)
        add(job, 1, rows_of(x, 0, order), 0, rows_of(y, 0, order));
    else
        add_block_products(job, a, (struct region){0, 0, 1, 1}, x, y, order, 1);
    for (int64_t size = 1; size < order; size *= 2) {
        int64_t count = order / (2 * size), done = 2 * size * count;
        struct region whole = {size, 0, size, size}, ragged = {done + size, done, order - done - size, size};
        add_block_products(job, a, is_lower ? whole : region_transposed(whole), x, y, count, 2 * size);
        add_block_products(job, a, is_lower ? ragged : region_transposed(ragged), x, y, 1, 0);
    }
    add_block_products(job, a,
                       is_lower ? (struct region){order, 0, rows - order, order}
                                : (struct region){0, order, order, columns - order},
                       x, y, 1, 0);
    return y;
}

struct view times(struct job *job, struct view a, struct view x) {
    if (a.shape == TRIANGULAR)
        return trapezoid_times(job, a, x);
    struct view y = job_matrix(job, view_height(&a), view_width(&x));
    multiply(job, 1, a, x, 0, y);
    return y;
}

void solve_left(struct job *job, struct view t, struct view x) {
    gpublas_op op = operation_on(job_type(job), GPUBLAS_TRSM, t, x);
    job_operate(job, &op);
}

void solve_right(struct job *job, struct view x, struct view t) {
    gpublas_op op = operation_on(job_type(job), GPUBLAS_TRSM, t, x);
    op.side = 'R';
    job_operate(job, &op);
}
