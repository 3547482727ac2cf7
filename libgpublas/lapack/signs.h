/* Eigenvectors and singular vectors have free signs, and a general matrix's eigenvalues a free order.
 * Settling them makes the host's result and a device's the same. Without memory for that, they stay as they
 * are. */
#ifndef GPUBLAS_LAPACK_SIGNS_H
#define GPUBLAS_LAPACK_SIGNS_H

#include "call/view.h"

/* Turns each column so that its product with fixed random weights is positive. Unlike a largest element, that
 * is seldom a tie. The columns of `partner`, which may be empty, turn with them. */
void settle_signs(gpublas_type type, struct view vectors, struct view partner);

/* The same for what geev has left, which it also sorts, from the right of the complex plane to the left. A
 * real type has the imaginary parts apart, and a complex one NULL there. `vectors` may be empty. */
void settle_general_spectrum(gpublas_type type, int64_t n, void *values, void *imaginary_parts,
                             struct view vectors);

#endif
