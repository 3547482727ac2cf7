/* What the callers of each entry point would have reached without gpublas. */
#ifndef GPUBLAS_HOST_BINDING_H
#define GPUBLAS_HOST_BINDING_H

#include "host/blas.h"

/* There is an exported set of entry points for each spelling, which serves the BLAS of the global scope. The
 * spare sets serve libraries that modules have loaded privately. */
enum { SPARE_SETS = 4, NO_SPARE = -1, ENTRY_SETS = SPELLINGS + SPARE_SETS };

struct entry {
    void *_Atomic function; /* as in `struct binding`, and NULL until the first call */
    struct blas *_Atomic blas;
    atomic_bool wide, is_bound;
    /* A spare entry's. */
    void *_Atomic provider; /* a function of the library that it serves; NULL while it is free */
    _Atomic enum spelling spelling;
    atomic_bool is_lazy; /* a BLAS that is global by the first call comes first */
};

extern struct entry entries[ENTRY_SETS][ROUTINE_IDS][GPUBLAS_TYPES][2] __attribute__((visibility("hidden")));

struct binding {
    struct symbol symbol;
    void *function;    /* takes the caller's arguments as they are; NULL if nothing does */
    struct blas *blas; /* NULL if the process has no BLAS at all */
    bool wide;         /* the caller's integers */
};

struct binding binding_of(struct entry *entry);

/* These three are called as a module is loaded, under the loader's lock. */

/* A function of the library in a module's own scope that serves this symbol, unless a global one does. */
void *binding_private_provider(struct symbol symbol, void *scope);

/* The number of a spare set whose entry for this symbol serves the provider's library, or NO_SPARE. */
int binding_claim_spare(struct symbol symbol, void *provider, bool is_lazy);

/* Drops what is known of an unloaded library that was where the new one is. */
void binding_forget(struct extent extent);

/* Tells the program's own error handler, or else the user, of a bad argument that no host can be given. */
void binding_report_bad_argument(struct symbol symbol, int position);

#endif
