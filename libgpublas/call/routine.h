/* The routines of routines.def, as data. */
#ifndef GPUBLAS_CALL_ROUTINE_H
#define GPUBLAS_CALL_ROUTINE_H

#include <gpublas/plugin.h>

enum argument_kind { KIND_LETTER, KIND_INTEGER, KIND_SCALAR, KIND_REAL_SCALAR, KIND_ARRAY };

enum argument {
    ARG_END,
#define ARGUMENT(name, kind) ARG_##name,
#include "call/arguments.def"
    ARGUMENTS
};

struct argument_row {
    const char *name;
    enum argument_kind kind;
};

extern const struct argument_row arguments[ARGUMENTS];

enum routine_id {
#define ROUTINE(name, ...) ROUTINE_##name,
#include "call/routines.def"
    ROUTINE_IDS
};

enum family_id { FAMILY_LEVEL3, FAMILY_BATCH, FAMILY_DOT, FAMILY_COPY, FAMILY_LAPACK, FAMILIES };

/* The register in which a real value is returned. A float is in its low half, unless the library follows
 * f2c. For a subroutine it holds nothing of use. */
typedef double result_register;

/* Calls a function with a routine's own prototype, given its arguments' addresses. */
typedef result_register forwarder(void *function, void *const at[ARGUMENTS]);

struct routine {
    const char *name; /* without the type's letter */
    enum family_id family;
    gpublas_routine operation; /* GPUBLAS_ROUTINES for LAPACK and for copies */
    /* The real form and the complex one; NULLs for one that does not exist. */
    struct form {
        const enum argument *arguments; /* in Fortran's order, up to ARG_END */
        forwarder *call_fortran;
    } forms[2];
};

extern const struct routine routines[ROUTINE_IDS];

static inline enum routine_id routine_id(const struct routine *routine) {
    return (enum routine_id)(routine - routines);
}

static inline const struct form *routine_form(const struct routine *routine, gpublas_type type) {
    return &routine->forms[gpublas_type_is_complex(type)];
}

static inline bool routine_exists(const struct routine *routine, gpublas_type type) {
    return routine_form(routine, type)->arguments;
}

/* The argument's place in the list, or that of ARG_END. */
const enum argument *form_find(const struct form *form, enum argument argument);
bool routine_takes(const struct routine *routine, enum argument argument);

/* The plain BLAS routine that does one such operation. */
const struct routine *routine_for(gpublas_routine operation, gpublas_type type);

/* Finds a name such as "dgemm", of this length. */
const struct routine *routine_named(const char *name, size_t length, gpublas_type *type);

struct routine_name {
    char text[24];
};
struct routine_name routine_name(const struct routine *routine, gpublas_type type);

#endif
