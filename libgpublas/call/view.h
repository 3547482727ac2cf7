/* Windows on column-major matrices, in host or device memory. */
#ifndef GPUBLAS_CALL_VIEW_H
#define GPUBLAS_CALL_VIEW_H

#include "base/util.h"
#include "call/element.h"

struct region {
    int64_t row, column, rows, columns;
};

/* All but GENERAL store one triangle. Read, the other is its mirror image, or zero for TRIANGULAR. Written,
 * it is left alone. */
enum shape { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR };

struct view {
    gpublas_matrix matrix;
    int64_t rows, columns; /* as stored, like `diagonal` and `lower` */
    int64_t diagonal;      /* element (i, j) is on the whole matrix's diagonal when i - j equals this */
    enum shape shape;
    bool lower, unit;
    bool transposed, conjugated;
};

static inline struct view view_dense(gpublas_matrix matrix, int64_t rows, int64_t columns) {
    return (struct view){.matrix = matrix, .rows = rows, .columns = columns};
}

/* Height, width and `view_part` count after transposition. */
static inline int64_t view_height(const struct view *view) {
    return view->transposed ? view->columns : view->rows;
}

static inline int64_t view_width(const struct view *view) {
    return view->transposed ? view->rows : view->columns;
}

static inline struct region region_transposed(struct region region) {
    return (struct region){region.column, region.row, region.columns, region.rows};
}

static inline bool region_is_empty(struct region region) {
    return region.rows <= 0 || region.columns <= 0;
}

struct view view_part(struct view view, struct region region);
struct view view_transposed(struct view view, bool conjugate_too);
struct view view_as_stored(struct view view);

/* The smallest part of `region` that holds all its stored elements. Both count as stored. */
struct region view_clip(const struct view *view, struct region region);

/* Makes a window that misses the diagonal GENERAL, through the mirror if it lies in the other triangle. */
struct view view_settled(struct view view);

/* Whether both cover the same stored elements. */
bool view_same_storage(const struct view *a, const struct view *b);

/* 'N', 'T' or 'C'; or OpenBLAS's 'R', for a view that is only conjugated. */
char view_letter(const struct view *view);

/* The rest of a batch, from its matrix number `first`. */
gpublas_matrix matrix_from_item(gpublas_matrix matrix, int64_t first);

/* For host memory: the first element of one matrix of the batch. */
static inline char *matrix_address(const gpublas_matrix *matrix, gpublas_type type, int64_t item) {
    char *start = matrix->listed ? ((char **)matrix->memory)[item] : matrix->memory;
    return start + (matrix->offset + item * matrix->stride) * type_size(type);
}

/* For host memory: an element of one matrix, as stored. */
static inline char *view_element(const struct view *view, gpublas_type type, int64_t row, int64_t column) {
    return matrix_address(&view->matrix, type, 0) + (row + column * view->matrix.ld) * type_size(type);
}

static inline scalar view_load(const struct view *view, gpublas_type type, int64_t row, int64_t column) {
    return element_load(type, view_element(view, type, row, column));
}

static inline void view_store(const struct view *view, gpublas_type type, int64_t row, int64_t column,
                              scalar value) {
    element_store(type, view_element(view, type, row, column), value);
}

/* A region cut into parts of at most a given number of elements: whole columns where they fit. */
struct grid {
    struct region whole;
    int64_t rows, columns; /* of a part */
    int64_t down, count;   /* parts in a column of parts, and in all */
};

struct grid grid_of_parts(struct region whole, int64_t rows, int64_t columns);
struct grid grid_of(struct region whole, int64_t elements);
struct region grid_part(const struct grid *grid, int64_t index);

#endif
