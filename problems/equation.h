/* What each LAPACK routine is given, and what its result must satisfy. */
#ifndef GPUBLAS_PROBLEMS_EQUATION_H
#define GPUBLAS_PROBLEMS_EQUATION_H

#include "random.h"
#include "residual.h"

struct equation {
    const char *routines; /* each between spaces */
    /* Gives the routine its arrays. It may also set the least lengths of the workspaces. */
    void (*prepare)(struct system *system);
    void (*check)(struct check *check);
    const char *letters[ARGUMENTS]; /* the usual one first */
};

/* Each ends with a row of NULLs. */
extern const struct equation linear_equations[], orthogonal_equations[], spectral_equations[];

/* The type of a vector of integers. */
enum { INTEGERS = 'i' };

/* These two start as NaN. */
const struct matrix *give_matrix(struct system *system, enum argument argument, int64_t rows,
                                 int64_t columns);
const struct matrix *give_vector(struct system *system, enum argument argument, char type, int64_t length);
/* Makes `original` in the system's flavour, and gives a copy as `a`. With `uplo`, it is positive
 * semidefinite. */
void give_original(struct system *system);
/* Runs another routine on the first columns of the system's `a`. */
void factor_with(struct system *system, const struct routine *routine, int64_t columns);

static inline int64_t shorter_side(const struct system *system) {
    return min_int(system->value[ARG_m], system->value[ARG_n]);
}

#endif
