/* A LAPACK call as a program would make it, and its check by residuals. */
#ifndef GPUBLAS_PROBLEMS_SYSTEM_H
#define GPUBLAS_PROBLEMS_SYSTEM_H

#include "call/routine.h"
#include "problem.h"

/* All but the first are known to trouble solvers. */
enum flavour {
    WELL_CONDITIONED,
    LOW_RANK,
    GRADED,
    BLOCKS_OF_ONES,
    NEARLY_DIAGONAL,
    REPEATED,
    ZERO,
    FLAVOURS
};

struct system {
    const struct routine *routine;
    char type;
    enum naming spelling;
    enum flavour flavour;
    double scale; /* of the matrix */
    int64_t padding;
    bool asks_for_workspace;  /* or else passes the least that LAPACK allows */
    int64_t value[ARGUMENTS]; /* of the letters and integers */

    /* From `system_fill`. Integers are in matrices of reals of their size. */
    struct matrix array[ARGUMENTS], old[ARGUMENTS];
    struct matrix original; /* the matrix, before it was factored for a routine that takes factors */
    void *function;
};

/* Goes through the LAPACK routines in each of their types, from a zeroed start. */
bool system_next_kind(const struct routine **routine, char *type);

/* Change what you like in one of these, then call `system_fill`. The first has the usual letters. */
struct system system_plain(const struct routine *routine, char type, int64_t order);
struct system system_random(const struct routine *routine, char type, int64_t smallest, int64_t largest);

/* Such as "zheevd". */
const char *system_name(const struct system *system);
bool system_takes(const struct system *system, enum argument argument);
const char *system_letters(const struct system *system, enum argument argument);
/* The triangle of `a` that the routine reads, or 0 for all of it. */
char system_triangle(const struct system *system);
int64_t system_integer(const struct system *system, enum argument array, int64_t index);

/* Makes the operands, with NaN wherever the routine must not read. Factors and workspace lengths come from
 * the library. False if that lacks a routine. */
bool system_fill(struct system *system);
/* Moves a filled system to another spelling, which need not have a library behind it. */
void system_respell(struct system *system, enum naming spelling);
/* After changing operands by hand: takes them as they now are for their old values. */
void system_remember(const struct system *system);
void system_restore(const struct system *system);
void system_call(const struct system *system);
/* NULL if the result is right, or else what is wrong. */
const char *system_fault(const struct system *system);

struct system system_copy(const struct system *system);
void system_destroy(struct system *system);

#endif
