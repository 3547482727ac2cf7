#include "lapack/polar.h"

#include "lapack/systems.h"

/* Up to this weight, the cheaper form of an iteration is stable. */
static const double HEAVIEST_FOR_CHOLESKY = 100;

/* One iteration is X (a I + b X'X) inverse(I + c X'X). */
struct weights {
    double a, b, c;
};

/* libm stays out of the library. */
static double cube_root(double value) {
    double root = 1;
    for (int i = 0; i < 32; i++)
        root = square_root(square_root(value * root));
    return root;
}

/* The best for singular values from `low` to 1. */
static struct weights weights_for(double low) {
    double square = low * low, d = cube_root(4 * (1 - square) / (square * square)), root = square_root(1 + d);
    double a = root + square_root(8 - 4 * d + 8 * (2 - square) / (square * root)) / 2,
           b = (a - 1) * (a - 1) / 4;
    return (struct weights){a, b, a + b - 1};
}

static void iterate_by_qr(struct job *job, struct view x, struct view stack, struct weights w) {
    struct view top = rows_of(stack, 0, x.rows), bottom = rows_of(stack, x.rows, x.rows);
    add(job, square_root(w.c), x, 0, top);
    add(job, 0, bottom, 0, bottom);
    shift_diagonal(job, bottom, 1);
    expand_q(job, stack, reflect(job, stack).tau);
    multiply(job, (w.a - w.b / w.c) / square_root(w.c), top, adjoint(job, bottom), w.b / w.c, x);
}

static void iterate_by_cholesky(struct job *job, struct view x, struct view stack, struct weights w) {
    struct view gram = view_dense(stack.matrix, x.rows, x.rows), y = rows_of(stack, x.rows, x.rows),
                lower = triangle(gram, 'L', 'N');
    multiply(job, w.c, adjoint(job, x), x, 0, gram);
    shift_diagonal(job, gram, 1);
    job_step(job, (gpublas_step){GPUBLAS_POTRF, .potrf = {'L', x.rows, gram.matrix}}, OUTCOME_INACCURATE);
    add(job, 1, x, 0, y);
    solve_right(job, y, adjoint(job, lower));
    solve_right(job, y, lower);
    add(job, w.a - w.b / w.c, y, w.b / w.c, x);
}

/* The 1-norm is within a factor of sqrt(n) of the largest singular value, either way. */
struct view polar_factor(struct job *job, struct view a, double norm) {
    int64_t n = a.rows;
    double unit = unit_in_last_place(job_type(job));
    struct view x = job_matrix(job, n, n), stack = job_matrix(job, 2 * n, n);
    add(job, 1 / (power_of_two_above(norm) * square_root((double)n)), a, 0, x);
    for (double low = unit / (double)(4 * n); 1 - low > 4 * unit && job_is_well(job);) {
        struct weights w = weights_for(low);
        (w.c > HEAVIEST_FOR_CHOLESKY ? iterate_by_qr : iterate_by_cholesky)(job, x, stack, w);
        low *= (w.a + w.b * low * low) / (1 + w.c * low * low);
    }
    return x;
}
