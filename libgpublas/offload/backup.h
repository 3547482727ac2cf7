/* A host copy of what a download will overwrite. */
#ifndef GPUBLAS_OFFLOAD_BACKUP_H
#define GPUBLAS_OFFLOAD_BACKUP_H

#include "offload/plan.h"

struct backup {
    const struct transfer *of;
    char *copy; /* NULL if there was no memory for it */
    bool restoring;
};

void backup_take(struct backup *backup, const struct transfer *transfer);
void backup_restore(struct backup *backup);
void backup_free(struct backup *backup);

#endif
