/* Householder QR on the device. */
#ifndef GPUBLAS_LAPACK_QR_H
#define GPUBLAS_LAPACK_QR_H

#include "lapack/probe.h"

#define QR_STEPS (ALGEBRA | OPERATION(GEQRF) | OPERATION(ORGQR) | OPERATION(ORMQR))

/* As geqrf leaves them: R on and above the diagonal of `a`, and a reflector below it for each row of `tau`.
 */
struct reflectors {
    struct view a, tau;
};

/* In place. The second checks the result. */
struct reflectors reflect(struct job *job, struct view a);
struct reflectors factor_qr(struct job *job, struct view a, double norm);

static inline struct view upper_factor(const struct reflectors *qr) {
    return triangle(rows_of(qr->a, 0, qr->tau.rows), 'U', 'N');
}

/* Replaces x by Q x, or by the adjoint of Q times x. */
void apply_q_checked(struct job *job, const struct reflectors *qr, bool adjoint_of_q, struct view x);
/* A new matrix: Q times x with zeros below it. */
struct view q_times(struct job *job, const struct reflectors *qr, struct view x);

/* Turns a matrix that begins with the reflectors into the first columns of Q. */
void expand_q(struct job *job, struct view a, struct view tau);

#endif
