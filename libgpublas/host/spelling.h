/* How libraries decorate the standard names. */
#ifndef GPUBLAS_HOST_SPELLING_H
#define GPUBLAS_HOST_SPELLING_H

#include "call/routine.h"

enum spelling {
    SPELLING_PLAIN,       /* cblas_dgemm and dgemm_, with the integers of the library at hand */
    SPELLING_OPENBLAS_64, /* cblas_dgemm64_ and dgemm_64_: NumPy 1 wheels, Julia, and Netlib's Fortran */
    SPELLING_MKL_64,      /* cblas_dgemm_64 and dgemm_64: MKL, and Netlib's CBLAS */
    SPELLING_SCIPY,       /* scipy_cblas_dgemm and scipy_dgemm_: SciPy wheels */
    SPELLING_SCIPY_64,    /* scipy_cblas_dgemm64_ and scipy_dgemm_64_: NumPy 2 wheels */
    SPELLINGS
};

struct symbol {
    enum spelling spelling;
    const struct routine *routine;
    gpublas_type type;
    bool cblas;
};

struct symbol_name {
    char text[64];
};

struct symbol_name symbol_name(struct symbol symbol);

/* For a C function of the library that is no BLAS routine, such as openblas_get_config. */
struct symbol_name symbol_decorated(enum spelling spelling, const char *name);

/* False for a name that is not one of our routines. */
bool symbol_parse(const char *name, struct symbol *symbol);

/* Whether the spelling itself says that integers have 64 bits. */
bool spelling_is_wide(enum spelling spelling);

#endif
