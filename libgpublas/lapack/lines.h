/* Passes over a host matrix, on the worker threads. Columns count after transposition. */
#ifndef GPUBLAS_LAPACK_LINES_H
#define GPUBLAS_LAPACK_LINES_H

#include "call/view.h"

/* Adds to each column's sum the absolute values of its stored elements, or with `weights` their products with
 * those. */
void sum_columns(gpublas_type type, struct view host, const double *weights, scalar *sums);
void scale_columns(gpublas_type type, struct view host, const scalar *factors);
/* Applies LAPACK's pivots, or undoes them. */
void exchange_rows(gpublas_type type, struct view host, const int64_t *pivots, int64_t count, bool undoes);

static inline double absolute(scalar value) {
    double real = __builtin_fabs(__real__ value), imaginary = __builtin_fabs(__imag__ value),
           larger = max_real(real, imaginary);
    double ratio = real == 0 || imaginary == 0 ? 0 : min_real(real, imaginary) / larger;
    return ratio == 0 ? real + imaginary : larger * square_root(1 + ratio * ratio);
}

#endif
