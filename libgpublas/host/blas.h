/* A CPU BLAS library in this process. */
#ifndef GPUBLAS_HOST_BLAS_H
#define GPUBLAS_HOST_BLAS_H

#include "backends/backend.h"
#include "call/signature.h"

/* How a library decorates the standard names. */
struct spelling {
    const char *prefix, *suffix;
};

extern const struct spelling plain_spelling;

/* Never changed once made, except for the cache of functions, and never freed. */
struct blas {
    void *handle;
    const struct spelling *spelling;
    const struct backend *plugin; /* NULL for a library of the program's */
    const char *name;
    bool wide; /* 64-bit integers */
    bool is_mkl, is_openblas;
    bool one_caller_at_a_time;
    void *_Atomic fortran[SIGNATURES][GPUBLAS_TYPES];
    struct blas *next;
};

struct symbol {
    char text[64];
};
struct symbol symbol_for(const struct spelling *spelling, bool cblas, const struct signature *signature,
                         gpublas_type type);

/* dlsym, except that it never returns a function of gpublas itself. */
void *foreign_symbol(void *handle, const char *name);

/* The library that defines this function, kept loaded from now on. */
struct blas *blas_defining(const void *function, const struct spelling *spelling);

/* The library of a CPU plugin, or NULL. */
struct blas *blas_of_plugin(struct backend *backend);

/* A Fortran routine, or NULL if the library lacks it or `blas` is NULL. */
void *blas_routine(struct blas *blas, const struct signature *signature, gpublas_type type);

#endif
