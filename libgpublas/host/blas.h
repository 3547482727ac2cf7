/* A CPU BLAS library in this process. */
#ifndef GPUBLAS_HOST_BLAS_H
#define GPUBLAS_HOST_BLAS_H

#include "backends/backend.h"
#include "base/process.h"
#include "host/spelling.h"

enum { THREAD_LIMIT_SOURCES = 5 };

struct blas {
    const void *_Atomic address; /* the start of the library; NULL while this record is not in use */
    void *handle;
    enum spelling spelling;
    const struct backend *plugin; /* NULL for a library of the program's */
    char name[128];
    bool wide;        /* 64-bit integers */
    bool follows_f2c; /* its Fortran functions return a float as a double */
    bool is_openblas;
    bool one_caller_at_a_time;
    int (*thread_limits[THREAD_LIMIT_SOURCES])(void);
    void *_Atomic fortran[ROUTINE_IDS][GPUBLAS_TYPES]; /* a cache */
};

/* Whether an address is in this library. */
bool blas_is_ours(const void *address);

/* dlsym, except that it never returns a function of gpublas, not even of a second copy. */
void *foreign_symbol(void *handle, const char *name);

/* The library that defines this function. With `keep`, it stays loaded from now on. */
struct blas *blas_defining(const void *function, enum spelling spelling, bool keep);

/* The library of a CPU plugin, or NULL. */
struct blas *blas_of_plugin(struct backend *backend);

/* To be told that a library has been loaded here. Returns whether it took the place of one that we knew. */
bool blas_forget(struct extent extent);

/* A Fortran routine, or NULL if the library lacks it or `blas` is NULL. */
void *blas_routine(struct blas *blas, const struct routine *routine, gpublas_type type);

/* The most threads that the program allows the library now, by whatever means. */
int blas_thread_limit(const struct blas *blas);

#endif
