/* The functions that a loaded object imports, as its ELF tables list them. */
#ifndef GPUBLAS_COMPAT_IMPORTS_H
#define GPUBLAS_COMPAT_IMPORTS_H

#include "base/process.h"

struct import {
    const char *name;
    void **slot;  /* through which the object calls it */
    bool is_lazy; /* the loader will fill the slot at the first call */
};

void imports_each(const struct object *object, void (*visit)(const struct import *import, void *context),
                  void *context);

/* Does nothing if the slot cannot be made writable. */
void import_redirect(const struct object *object, const struct import *import, void *function);

/* The name of the library whose dlopen brought this object in, or "" for the program. The loader looks for
 * the object's imports in the global scope, and then in that library and its dependencies. Needs the loader's
 * lock. */
const char *imports_scope(const struct object *object);

#endif
