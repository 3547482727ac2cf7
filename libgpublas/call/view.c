#include "call/view.h"

struct view view_part(struct view view, struct region region) {
    if (view.transposed)
        region = region_transposed(region);
    view.matrix.offset += region.row + region.column * view.matrix.ld;
    view.diagonal += region.column - region.row;
    view.rows = region.rows;
    view.columns = region.columns;
    return view;
}

struct view view_transposed(struct view view, bool conjugate_too) {
    view.transposed ^= true;
    view.conjugated ^= conjugate_too;
    return view;
}

struct view view_as_stored(struct view view) {
    view.transposed = view.conjugated = false;
    return view;
}

struct region view_clip(const struct view *view, struct region region) {
    if (view->shape == GENERAL)
        return region;
    int64_t top = region.row, bottom = top + region.rows, left = region.column, right = left + region.columns;
    if (view->lower) {
        top = max_int(top, left + view->diagonal);
        right = min_int(right, bottom - view->diagonal);
    } else {
        bottom = min_int(bottom, right + view->diagonal);
        left = max_int(left, top - view->diagonal);
    }
    return (struct region){top, left, max_int(bottom - top, 0), max_int(right - left, 0)};
}

struct view view_settled(struct view view) {
    bool below = 1 - view.columns > view.diagonal, above = view.rows - 1 < view.diagonal;
    if (view.shape == GENERAL || (!below && !above))
        return view;
    if (below != view.lower) {
        int64_t rows = view.rows;
        view.matrix.offset += view.diagonal * (1 - view.matrix.ld);
        view.rows = view.columns;
        view.columns = rows;
        view = view_transposed(view, view.shape == HERMITIAN);
    }
    view.shape = GENERAL;
    return view;
}

bool view_same_storage(const struct view *a, const struct view *b) {
    return a->matrix.memory == b->matrix.memory && a->matrix.offset == b->matrix.offset &&
           a->matrix.ld == b->matrix.ld && a->rows == b->rows && a->columns == b->columns &&
           a->shape == b->shape;
}

char view_letter(const struct view *view) {
    return "NRTC"[2 * view->transposed + view->conjugated];
}

gpublas_matrix matrix_from_item(gpublas_matrix matrix, int64_t first) {
    if (matrix.listed)
        matrix.memory = (void **)matrix.memory + first;
    matrix.offset += first * matrix.stride;
    return matrix;
}

struct grid grid_of_parts(struct region whole, int64_t rows, int64_t columns) {
    int64_t down = divide_up(whole.rows, rows);
    return (struct grid){whole, rows, columns, down, down * divide_up(whole.columns, columns)};
}

struct grid grid_of(struct region whole, int64_t elements) {
    int64_t rows = clamp(whole.rows, 1, elements);
    return grid_of_parts(whole, rows, elements / rows);
}

struct region grid_part(const struct grid *grid, int64_t index) {
    int64_t row = index % grid->down * grid->rows, column = index / grid->down * grid->columns;
    return (struct region){grid->whole.row + row, grid->whole.column + column,
                           min_int(grid->rows, grid->whole.rows - row),
                           min_int(grid->columns, grid->whole.columns - column)};
}
