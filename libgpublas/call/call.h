/* A caller's arguments, and the column-major operations that they describe. Layout, integer width and
 * spelling end here. */
#ifndef GPUBLAS_CALL_CALL_H
#define GPUBLAS_CALL_CALL_H

#include "call/signature.h"

#include <stdarg.h>

enum { CBLAS_ROW_MAJOR = 101, CBLAS_COLUMN_MAJOR = 102 };

/* Arguments as the processor passes them. On x86-64 and aarch64, integers and pointers take a word each, and
 * real scalars go in registers of their own, a float in the low half. A function ignores what it has no use
 * for. */
struct frame {
    int64_t words[MOST_ARGUMENTS + 3];
    double reals[2];
    int word_count, real_count;
};

/* `at` may point into `frame`, so a call cannot be copied. */
struct call {
    const struct signature *signature;
    gpublas_type type;
    bool cblas; /* letters are enums, and integers and real scalars come by value */
    bool wide;  /* integers have 64 bits */
    bool layout_first;
    int layout;
    void *at[ARGUMENT_KINDS]; /* the address of each argument's value; NULL if the routine has none such */
    struct frame frame;
    double result; /* a dot product's value, as its register is to hold it */
};

/* Takes the registers for real scalars, and as many words as the routine has. */
void call_read(struct call *call, const struct signature *signature, gpublas_type type, bool cblas, bool wide,
               const double reals[2], va_list words);

int64_t call_integer(const struct call *call, enum argument argument, int64_t index);
void call_store_integer(const struct call *call, enum argument argument, int64_t index, int64_t value);

/* The position of the first bad argument, from 1, or 0 if there is none. A workspace query counts as bad,
 * since it too is the host's to answer. */
int call_check(const struct call *call);

/* Steps through a valid call's operations: one, or one for each group of a batch. Start the cursor at zero.
 */
struct cursor {
    int64_t group, first_matrix;
};
bool call_next(const struct call *call, struct cursor *cursor, gpublas_op *op);

/* The same, in the caller's own layout and with unknown letters as '?'. */
bool call_next_as_given(const struct call *call, struct cursor *cursor, gpublas_op *op);

#endif
