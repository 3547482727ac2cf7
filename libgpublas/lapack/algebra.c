#include "lapack/algebra.h"

#include "call/op.h"

void add(struct job *job, double alpha, struct view a, double beta, struct view c) {
    if (c.rows && c.columns)
        job_step(job, (gpublas_step){GPUBLAS_ADD, .add = {view_letter(&a), c.rows, c.columns, alpha, beta,
                                                          a.matrix, c.matrix}});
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
        element_store(job_type(job), view_element(&row, job_type(job), 0, j), amounts ? amounts[j] : amount);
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

static struct view trapezoid_times(struct job *job, struct view a, struct view x) {
    int64_t order = min_int(a.rows, a.columns), height = a.lower || a.transposed ? view_height(&a) : order;
    struct view y = job_matrix(job, height, x.columns), top = rows_of(y, 0, order);
    add(job, 1, rows_of(x, 0, order), 0, top);
    gpublas_op op =
        operation_on(job_type(job), GPUBLAS_TRMM, view_part(a, (struct region){0, 0, order, order}), top);
    job_operate(job, &op);
    if (a.lower && a.rows > order)
        multiply(job, 1, general(rows_of(a, order, a.rows - order)), rows_of(x, 0, order), 0,
                 rows_of(y, order, a.rows - order));
    if (!a.lower && a.columns > order)
        multiply(job, 1, general(columns_of(a, order, a.columns - order)),
                 rows_of(x, order, a.columns - order), 1, y);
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
