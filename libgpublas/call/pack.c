#include "call/pack.h"

#include "base/copy.h"

#include <stdatomic.h>
#include <string.h>

#define TEMPLATE "call/elementwise.inc"
#include "call/each_type.h"

static __typeof__(sscale_add) *const scale_add[] = {FOR_EACH_TYPE(scale_add)};
static __typeof__(sall_finite) *const all_finite[] = {FOR_EACH_TYPE(all_finite)};
static __typeof__(ssum_magnitudes) *const sum_magnitudes[] = {FOR_EACH_TYPE(sum_magnitudes)};
static __typeof__(stranspose) *const transpose[] = {FOR_EACH_TYPE(transpose)};

static char *host_at(const struct staging *staging, int64_t item, int64_t row, int64_t column) {
    const gpublas_matrix *matrix = &staging->view->matrix;
    return matrix_address(matrix, staging->type, item) +
           (row + column * matrix->ld) * type_size(staging->type);
}

static char *staged_at(const struct staging *staging, int64_t row, int64_t column) {
    int64_t index = row - staging->region.row + (column - staging->region.column) * staging->ld;
    return staging->buffer ? staging->buffer + index * type_size(staging->type) : NULL;
}

struct staging staging_part(const struct staging *staging, struct region part) {
    struct staging inner = *staging;
    inner.region = part;
    inner.buffer = staged_at(staging, part.row, part.column);
    return inner;
}

/* Equally spaced runs on both sides. */
struct block {
    char *host, *staged;
    int64_t host_pitch, staged_pitch, width, columns;
};

typedef void block_action(const struct staging *staging, const struct block *block, scalar beta);

static void pack_block(const struct staging *staging, const struct block *block, scalar beta) {
    (void)beta;
    (staging->streams ? copy_streaming : copy_cached)(block->staged, block->staged_pitch, block->host,
                                                      block->host_pitch, block->width, block->columns);
}

static void commit_block(const struct staging *staging, const struct block *block, scalar beta) {
    if (beta == 0 && block->staged) {
        (staging->streams ? copy_streaming : copy_cached)(block->host, block->host_pitch, block->staged,
                                                          block->staged_pitch, block->width, block->columns);
        return;
    }
    /* A real beta scales the two parts separately, so that an Inf in one makes no NaN in the other. */
    gpublas_type as = __imag__ beta == 0 ? type_real(staging->type) : staging->type;
    for (int64_t j = 0; j < block->columns; j++) {
        char *to = block->host + j * block->host_pitch;
        if (beta == 0)
            memset(to, 0, block->width);
        else
            scale_add[as](to, block->staged ? block->staged + j * block->staged_pitch : NULL,
                          block->width / type_size(as), beta);
    }
}

/* Acts on a part of the region in as few blocks as its spacing allows. */
static void for_blocks(const struct staging *staging, struct region part, block_action *act, scalar beta) {
    const struct view *view = staging->view;
    int64_t size = type_size(staging->type), end = part.column + part.columns;
    bool evenly_spaced = !view->matrix.listed && view->matrix.stride == view->matrix.ld * view->columns;
    int64_t item = part.column / view->columns, first = part.column % view->columns;
    for (int64_t column = part.column, count; column < end && part.rows > 0;
         column += count, item++, first = 0) {
        count = evenly_spaced ? end - column : min_int(end - column, view->columns - first);
        struct block block = {host_at(staging, item, part.row, first),
                              staged_at(staging, part.row, column),
                              view->matrix.ld * size,
                              staging->ld * size,
                              part.rows * size,
                              count};
        if (block.host_pitch == block.width && block.staged_pitch == block.width) {
            block.width *= count;
            block.columns = 1;
        }
        act(staging, &block, beta);
    }
}

/* The rows of some columns that lie strictly inside the stored triangle, or strictly inside the other. */
static struct region off_diagonal(const struct staging *staging, int64_t column, int64_t columns,
                                  bool stored) {
    int64_t top = staging->region.row, bottom = top + staging->region.rows,
            diagonal = staging->view->diagonal;
    if (stored == staging->view->lower)
        top = clamp(column + columns + diagonal, top, bottom);
    else
        bottom = clamp(column + diagonal, top, bottom);
    return (struct region){top, column, bottom - top, columns};
}

static bool holds_row(const struct staging *staging, int64_t row) {
    return row >= staging->region.row && row < staging->region.row + staging->region.rows;
}

static void pack_other_triangle(const struct staging *staging, struct region part) {
    const struct view *view = staging->view;
    if (region_is_empty(part))
        return;
    if (view->shape == TRIANGULAR)
        for (int64_t j = part.column; j < part.column + part.columns; j++)
            memset(staged_at(staging, part.row, j), 0, part.rows * type_size(staging->type));
    else
        transpose[staging->type](staged_at(staging, part.row, part.column), staging->ld,
                                 host_at(staging, 0, part.column + view->diagonal, part.row - view->diagonal),
                                 view->matrix.ld, part.rows, part.columns, view->shape == HERMITIAN);
}

static void pack_diagonal_element(const struct staging *staging, int64_t row, int64_t column) {
    const struct view *view = staging->view;
    gpublas_type read_as = view->shape == HERMITIAN ? type_real(staging->type) : staging->type;
    scalar value = view->unit ? 1 : element_load(read_as, host_at(staging, 0, row, column));
    element_store(staging->type, staged_at(staging, row, column), value);
}

/* Halves the columns until the diagonal crosses a single element; what lies beside it goes in rectangles. */
static void pack_shaped(struct staging staging) {
    struct region region = staging.region;
    for_blocks(&staging, off_diagonal(&staging, region.column, region.columns, true), pack_block, 0);
    pack_other_triangle(&staging, off_diagonal(&staging, region.column, region.columns, false));
    int64_t top = max_int(region.row, region.column + staging.view->diagonal);
    int64_t bottom =
        min_int(region.row + region.rows, region.column + region.columns + staging.view->diagonal);
    if (top >= bottom)
        return;
    if (region.columns == 1) {
        pack_diagonal_element(&staging, top, region.column);
        return;
    }
    int64_t half = region.columns / 2;
    pack_shaped(staging_part(&staging, (struct region){top, region.column, bottom - top, half}));
    pack_shaped(staging_part(
        &staging, (struct region){top, region.column + half, bottom - top, region.columns - half}));
}

void pack(const struct staging *staging) {
    if (staging->view->shape == GENERAL)
        for_blocks(staging, staging->region, pack_block, 0);
    else
        pack_shaped(*staging);
    copy_fence();
}

static void commit_diagonal_element(const struct staging *staging, int64_t row, int64_t column, scalar beta) {
    gpublas_type type = staging->view->shape == HERMITIAN ? type_real(staging->type) : staging->type;
    char *host = host_at(staging, 0, row, column);
    commit_block(&(struct staging){.type = type},
                 &(struct block){host, staged_at(staging, row, column), 0, 0, type_size(type), 1}, beta);
    if (type != staging->type)
        element_store(type, host + type_size(type), 0);
}

void commit(const struct staging *staging, scalar beta) {
    struct region region = staging->region;
    if (staging->view->shape == GENERAL || view_settled(view_part(*staging->view, region)).shape == GENERAL)
        for_blocks(staging, view_clip(staging->view, region), commit_block, beta);
    else
        for (int64_t j = region.column; j < region.column + region.columns; j++) {
            for_blocks(staging, off_diagonal(staging, j, 1, true), commit_block, beta);
            if (holds_row(staging, j + staging->view->diagonal))
                commit_diagonal_element(staging, j + staging->view->diagonal, j, beta);
        }
    copy_fence();
}

bool source_is_finite(const struct staging *staging) {
    struct region region = staging->region;
    for (int64_t j = region.column; j < region.column + region.columns; j++) {
        struct region stored = view_clip(staging->view, (struct region){region.row, j, region.rows, 1});
        if (!all_finite[staging->type](host_at(staging, 0, stored.row, j), stored.rows))
            return false;
    }
    return true;
}

void source_add_column_sums(const struct staging *staging, _Atomic double *sums) {
    struct region region = staging->region;
    for (int64_t j = region.column; j < region.column + region.columns; j++) {
        struct region stored = view_clip(staging->view, (struct region){region.row, j, region.rows, 1});
        double sum = sum_magnitudes[staging->type](host_at(staging, 0, stored.row, j), stored.rows),
               old = sums[j];
        /* A compound assignment would need libatomic. */
        while (!atomic_compare_exchange_weak(&sums[j], &old, old + sum))
            ;
    }
}
