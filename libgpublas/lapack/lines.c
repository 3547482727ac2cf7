#include "lapack/lines.h"

#include "base/options.h"
#include "base/pool.h"

#include <string.h>

enum { COLUMNS_IN_A_TASK = 64 };

struct pass {
    gpublas_type type;
    struct view view;
    const double *weights;
    scalar *sums;
    const scalar *factors;
};

static inline void visit(const struct pass *pass, char *element, int64_t row, int64_t column, bool is_one) {
    scalar value = is_one ? 1 : element_load(pass->type, element);
    if (!pass->factors)
        pass->sums[column] += pass->weights ? pass->weights[row] * value : absolute(value);
    else if (pass->factors[column] != 1)
        element_store(pass->type, element, pass->factors[column] * value);
}

/* In the order of storage. */
static void pass_over_columns(void *context, int64_t index) {
    const struct pass *pass = context;
    const struct view *view = &pass->view;
    int64_t first = index * COLUMNS_IN_A_TASK;
    struct region region = {0, first, view_height(view),
                            min_int(COLUMNS_IN_A_TASK, view_width(view) - first)};
    region = view->transposed ? region_transposed(region) : region;
    for (int64_t j = region.column; j < region.column + region.columns; j++) {
        struct region stored = view_clip(view, (struct region){region.row, j, region.rows, 1});
        char *element = view_element(view, pass->type, stored.row, j);
        for (int64_t i = stored.row; i < stored.row + stored.rows && stored.columns > 0;
             i++, element += type_size(pass->type))
            visit(pass, element, view->transposed ? j : i, view->transposed ? i : j, view->unit && i == j);
    }
}

static void run_pass(struct pass pass) {
    pool_for(MOST_THREADS, divide_up(view_width(&pass.view), COLUMNS_IN_A_TASK), pass_over_columns, &pass);
}

void sum_columns(gpublas_type type, struct view host, const double *weights, scalar *sums) {
    run_pass((struct pass){type, host, weights, sums, NULL});
}

void scale_columns(gpublas_type type, struct view host, const scalar *factors) {
    run_pass((struct pass){type, host, .factors = factors});
}

struct exchanging {
    gpublas_type type;
    struct view view;
    const int64_t *pivots;
    int64_t count;
    bool undoes;
};

static void exchange_in_columns(void *context, int64_t index) {
    const struct exchanging *e = context;
    for (int64_t j = index * COLUMNS_IN_A_TASK; j < min_int((index + 1) * COLUMNS_IN_A_TASK, e->view.columns);
         j++)
        for (int64_t step = 0; step < e->count; step++) {
            int64_t i = e->undoes ? e->count - 1 - step : step;
            char *here = view_element(&e->view, e->type, i, j),
                 *there = view_element(&e->view, e->type, e->pivots[i] - 1, j);
            scalar held = element_load(e->type, here);
            element_store(e->type, here, element_load(e->type, there));
            element_store(e->type, there, held);
        }
}

void exchange_rows(gpublas_type type, struct view host, const int64_t *pivots, int64_t count, bool undoes) {
    if (pivots)
        pool_for(MOST_THREADS, divide_up(host.columns, COLUMNS_IN_A_TASK), exchange_in_columns,
                 &(struct exchanging){type, host, pivots, count, undoes});
}
