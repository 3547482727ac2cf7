/* A caller's arguments, read in the same way whatever its interface and integer width. */
#ifndef GPUBLAS_CALL_CALL_H
#define GPUBLAS_CALL_CALL_H

#include "call/element.h"
#include "call/routine.h"

enum { CBLAS_ROW_MAJOR = 101, CBLAS_COLUMN_MAJOR = 102 };

struct call {
    const struct routine *routine;
    gpublas_type type;
    bool cblas;            /* letters are enums */
    bool wide;             /* integers have 64 bits */
    bool conjugates_alone; /* OpenBLAS's fourth transposition, 'R', is valid */
    void *at[ARGUMENTS];   /* the address of each argument's value; NULL if the routine has none such */
    result_register result;
};

/* Fills in `at` from the addresses of an entry point's parameters. */
void call_locate_arguments(struct call *call, void *const passed[ARGUMENTS]);

int64_t call_integer_at(const struct call *call, enum argument argument, int64_t index);
void call_store_integer(const struct call *call, enum argument argument, int64_t index, int64_t value);

static inline int64_t call_integer(const struct call *call, enum argument argument) {
    return call_integer_at(call, argument, 0);
}

/* A Fortran letter, in upper case. */
static inline char call_letter(const struct call *call, enum argument argument) {
    char letter = *(const char *)call->at[argument];
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

/* The rest is for BLAS calls. */

bool call_is_row_major(const struct call *call);

/* The position of the first bad argument, from 1, or 0 if there is none. */
int call_check(const struct call *call);

/* Steps through a valid call's column-major operations: one, or one for each group of a batch. Start the
 * cursor at zero. */
struct cursor {
    int64_t group, first_matrix;
};
bool call_next(const struct call *call, struct cursor *cursor, gpublas_op *op);

/* The same, in the caller's own layout and with unknown letters as '?'. */
bool call_next_as_given(const struct call *call, struct cursor *cursor, gpublas_op *op);

#endif
