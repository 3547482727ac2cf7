#include "call/task.h"

#include "call/op.h"

struct task task_from_op(const gpublas_op *op) {
    struct view a = op_view(op, OPERAND_A), b = op_view(op, OPERAND_B), c = op_view(op, OPERAND_C);
    struct task task = {GPUBLAS_GEMM, op->type, op->batch, 1, {{op->alpha, a, b}}, op->beta, c};
    bool hermitian = c.shape == HERMITIAN;
    switch (op->routine) {
    case GPUBLAS_SYMM:
    case GPUBLAS_HEMM:
        if (op->side == 'R')
            task.term[0] = (struct term){op->alpha, b, a};
        break;
    case GPUBLAS_SYRK:
    case GPUBLAS_HERK:
        task.term[0].right = view_transposed(a, hermitian);
        break;
    case GPUBLAS_SYR2K:
    case GPUBLAS_HER2K:
        task.terms = 2;
        task.term[0].right = view_transposed(b, hermitian);
        task.term[1] =
            (struct term){hermitian ? conjugate(op->alpha) : op->alpha, b, view_transposed(a, hermitian)};
        break;
    case GPUBLAS_TRSM:
    case GPUBLAS_TRMM:
        task.routine = op->routine;
        if (op->side == 'R') {
            task.term[0].left = view_transposed(a, false);
            task.out = view_transposed(c, false);
        }
        break;
    default:
        break;
    }
    return task;
}

gpublas_op task_to_op(const struct task *task) {
    const struct term *term = &task->term[0];
    bool on_right = task->out.transposed;
    struct view a = on_right ? view_transposed(term->left, false) : term->left;
    return (gpublas_op){.routine = task->routine,
                        .type = task->type,
                        .side = on_right ? 'R' : 'L',
                        .uplo = a.lower ? 'L' : 'U',
                        .transa = view_letter(&a),
                        .transb = view_letter(&term->right),
                        .diag = a.unit ? 'U' : 'N',
                        .m = task->out.rows,
                        .n = task->out.columns,
                        .k = task_depth(task),
                        .batch = task->batch,
                        .alpha = term->alpha,
                        .beta = task->beta,
                        .a = a.matrix,
                        .b = term->right.matrix,
                        .c = task->out.matrix};
}

struct task task_part(const struct task *task, struct region region) {
    struct task part = *task;
    part.out = view_part(task->out, region);
    int64_t k = task_depth(task);
    for (int t = 0; t < task->terms && task->routine == GPUBLAS_GEMM; t++) {
        part.term[t].left = view_part(task->term[t].left, (struct region){region.row, 0, region.rows, k});
        part.term[t].right =
            view_part(task->term[t].right, (struct region){0, region.column, k, region.columns});
    }
    return part;
}

struct task task_slice(const struct task *task, int64_t first, int64_t count) {
    struct task slice = *task;
    for (int t = 0; t < task->terms; t++) {
        slice.term[t].left = view_part(task->term[t].left, (struct region){0, first, task->out.rows, count});
        slice.term[t].right =
            view_part(task->term[t].right, (struct region){first, 0, count, task->out.columns});
    }
    if (first > 0)
        slice.beta = 1;
    return slice;
}

struct task task_items(const struct task *task, int64_t first, int64_t count) {
    struct task items = *task;
    items.batch = count;
    items.term[0].left.matrix = matrix_from_item(task->term[0].left.matrix, first);
    items.term[0].right.matrix = matrix_from_item(task->term[0].right.matrix, first);
    items.out.matrix = matrix_from_item(task->out.matrix, first);
    return items;
}

void task_split_terms(const struct task *task, task_sink *emit, void *context) {
    struct task one = *task;
    one.terms = 1;
    for (int t = 0; t < task->terms; t++, one.beta = 1) {
        one.term[0] = task->term[t];
        emit(&one, context);
    }
}

/* Near the middle, and a multiple of `unit`, which `length` exceeds. */
static int64_t cut_point(int64_t length, int64_t unit) {
    return round_up(length / 2, unit);
}

struct span {
    int64_t first, count;
};

static struct view rows_of(struct view view, struct span rows) {
    return view_part(view, (struct region){rows.first, 0, rows.count, view_width(&view)});
}

static struct task diagonal_block(const struct task *task, struct span span, scalar alpha) {
    struct task block = *task;
    block.term[0].alpha = alpha;
    block.term[0].left =
        view_part(task->term[0].left, (struct region){span.first, span.first, span.count, span.count});
    block.out = rows_of(task->out, span);
    return block;
}

/* out[to] = beta out[to] + alpha left[to, from] source[from] */
static struct task coupling(const struct task *task, const struct view *source, struct span from,
                            struct span to, scalar alpha, scalar beta) {
    struct view left =
        view_part(task->term[0].left, (struct region){to.first, from.first, to.count, from.count});
    struct view right = rows_of(*source, from), out = rows_of(task->out, to);
    left.shape = GENERAL;
    struct term term = {alpha, left, right};
    if (out.transposed)
        term = (struct term){alpha, view_transposed(right, false), view_transposed(left, false)};
    return (struct task){GPUBLAS_GEMM, task->type, 1, 1, {term}, beta, view_as_stored(out)};
}

bool task_runs_downward(const struct task *task) {
    return task->term[0].left.lower != task->term[0].left.transposed;
}

void task_split_triangle(const struct task *task, int64_t largest, task_sink *emit, void *context) {
    int64_t order = task_depth(task);
    if (order <= largest) {
        emit(task, context);
        return;
    }
    int64_t cut = cut_point(order, largest);
    struct span top = {0, cut}, bottom = {cut, order - cut};
    bool lower = task_runs_downward(task), solves = task->routine == GPUBLAS_TRSM;
    struct span independent = lower ? top : bottom, dependent = lower ? bottom : top;
    scalar alpha = task->term[0].alpha;
    /* A solve needs the independent rows' new values, a multiplication their old ones. */
    struct task first = diagonal_block(task, solves ? independent : dependent, alpha);
    struct task between =
        coupling(task, &task->out, independent, dependent, solves ? -1 : alpha, solves ? alpha : 1);
    struct task second = diagonal_block(task, solves ? dependent : independent, solves ? 1 : alpha);
    task_split_triangle(&first, largest, emit, context);
    emit(&between, context);
    task_split_triangle(&second, largest, emit, context);
}

void task_split_rows(const struct task *task, int64_t first, int64_t count, int64_t largest, task_sink *emit,
                     void *context) {
    struct span rows = {first, count};
    struct span solved = task_runs_downward(task)
                             ? (struct span){0, first}
                             : (struct span){first + count, task_depth(task) - first - count};
    struct task update = coupling(task, &task->out, solved, rows, -1, task->term[0].alpha);
    struct task block = diagonal_block(task, rows, solved.count ? 1 : task->term[0].alpha);
    if (solved.count)
        emit(&update, context);
    task_split_triangle(&block, largest, emit, context);
}

struct region task_coefficients(const struct task *task, int64_t first, int64_t count) {
    return task_runs_downward(task) ? (struct region){first, 0, count, first + count}
                                    : (struct region){first, first, count, task_depth(task) - first};
}

struct task task_multiply_rows(const struct task *task, const struct view *source, int64_t first,
                               int64_t count) {
    struct region used = task_coefficients(task, first, count);
    return coupling(task, source, (struct span){used.column, used.columns}, (struct span){first, count},
                    task->term[0].alpha, 0);
}

enum axis { NO_AXIS, ROWS, COLUMNS, DEPTH };

static enum axis axis_to_cut(const struct view *view, int64_t largest, enum axis down, enum axis across) {
    if (view->shape == GENERAL || max_int(view->rows, view->columns) <= largest)
        return NO_AXIS;
    return view_height(view) > view_width(view) ? down : across;
}

static void split_along(const struct task *task, enum axis axis, int64_t largest, task_sink *emit,
                        void *context) {
    int64_t m = task->out.rows, n = task->out.columns;
    int64_t length = axis == ROWS      ? m
                     : axis == COLUMNS ? n
                                       : task_depth(task),
            cut = cut_point(length, largest);
    for (struct span half = {0, cut}; half.first < length;
         half = (struct span){half.first + half.count, length - cut}) {
        struct task part = axis == ROWS      ? task_part(task, (struct region){half.first, 0, half.count, n})
                           : axis == COLUMNS ? task_part(task, (struct region){0, half.first, m, half.count})
                                             : task_slice(task, half.first, half.count);
        task_split_shapes(&part, largest, emit, context);
    }
}

void task_split_shapes(const struct task *task, int64_t largest, task_sink *emit, void *context) {
    if (region_is_empty(view_clip(&task->out, task_region(task))))
        return;
    /* Only a product of one term has shaped inputs. */
    struct task settled = *task;
    settled.out = view_settled(task->out);
    settled.term[0].left = view_settled(task->term[0].left);
    settled.term[0].right = view_settled(task->term[0].right);
    enum axis axis = axis_to_cut(&settled.out, largest, ROWS, COLUMNS);
    if (!axis)
        axis = axis_to_cut(&settled.term[0].left, largest, ROWS, DEPTH);
    if (!axis)
        axis = axis_to_cut(&settled.term[0].right, largest, DEPTH, COLUMNS);
    if (axis)
        split_along(&settled, axis, largest, emit, context);
    else
        emit(&settled, context);
}
