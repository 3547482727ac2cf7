/* A host copy of what a download will overwrite. */
#ifndef GPUBLAS_LAPACK_BACKUP_H
#define GPUBLAS_LAPACK_BACKUP_H

#include "call/view.h"

struct backup {
    gpublas_type type;
    struct view of;
    char *copy; /* NULL if there was no memory for it */
    bool restoring;
};

/* Does nothing if the copy has been taken already. */
void backup_take(struct backup *backup);
void backup_restore(struct backup *backup);
void backup_free(struct backup *backup);

#endif
