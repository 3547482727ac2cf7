#include "lapack/backup.h"

#include "base/cpu_budget.h"
#include "base/pool.h"

#include <string.h>
#include <sys/mman.h>

/* A huge page, so that threads do not fault on the same one. */
static const int64_t PART_BYTES = 2 * MIB;

/* A triangle is packed, since fresh pages cost more than the copying. */
static int64_t bytes_before(const struct backup *backup, int64_t column) {
    const struct view *view = &backup->of;
    int64_t skipped = view->shape == GENERAL ? 0
                      : view->lower          ? column * (column - 1) / 2
                                             : column * view->rows - column * (column + 1) / 2;
    return (column * view->rows - skipped) * type_size(backup->type);
}

static int64_t total_bytes(const struct backup *backup) {
    return bytes_before(backup, backup->of.columns);
}

static struct grid parts_of(const struct backup *backup) {
    return grid_of((struct region){0, 0, backup->of.rows, backup->of.columns},
                   PART_BYTES / type_size(backup->type));
}

/* Bit for bit, which packing is not: it drops the imaginary part of a Hermitian diagonal. */
static void copy_part(void *context, int64_t index) {
    const struct backup *backup = context;
    const struct view *view = &backup->of;
    int64_t size = type_size(backup->type);
    struct grid parts = parts_of(backup);
    struct region part = grid_part(&parts, index);
    for (int64_t j = part.column; j < part.column + part.columns; j++) {
        struct region stored = view_clip(view, (struct region){part.row, j, part.rows, 1});
        char *original = view_element(view, backup->type, stored.row, j);
        char *copy = backup->copy + bytes_before(backup, j) +
                     (stored.row - (view->shape != GENERAL && view->lower ? j : 0)) * size;
        memcpy(backup->restoring ? original : copy, backup->restoring ? copy : original, stored.rows * size);
    }
}

/* Two cores stay with the thread and the helper that drive the device meanwhile. */
static void copy_all(struct backup *backup) {
    pool_for(cpu_budget().threads - 2, parts_of(backup).count, copy_part, backup);
}

void backup_take(struct backup *backup) {
    if (backup->copy)
        return;
    void *copy = mmap(NULL, total_bytes(backup), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return;
    madvise(copy, total_bytes(backup), MADV_HUGEPAGE);
    backup->copy = copy;
    copy_all(backup);
}

void backup_restore(struct backup *backup) {
    backup->restoring = true;
    copy_all(backup);
}

void backup_free(struct backup *backup) {
    if (backup->copy)
        munmap(backup->copy, total_bytes(backup));
}
