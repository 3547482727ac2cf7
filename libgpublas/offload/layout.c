#include "offload/layout.h"

#include "offload/plan.h"

/* Keeps pitches below 2^31 bytes, which drivers require. */
enum { LONGEST_SIDE = 1 << 26, SHORTEST_GOOD_SIDE = 32 };

enum { ROWS, COLUMNS, DEPTH, SIDES };

static bool is_mirrored(const struct task *task) {
    bool mirrored = task->batch == 1;
    for (int t = 0; t < task->terms; t++) {
        const struct view *right = &task->term[t].right, *left = &task->term[task->terms - 1 - t].left;
        mirrored &= view_same_storage(right, left) && right->transposed != left->transposed;
    }
    return mirrored;
}

static struct layout arrange(const struct task *task, const int64_t sides[SIDES], int64_t items) {
    bool product = task->routine == GPUBLAS_GEMM;
    bool whole = sides[ROWS] == task->out.rows && sides[COLUMNS] == task->out.columns;
    struct layout layout = {sides[ROWS],
                            sides[COLUMNS],
                            items,
                            sides[DEPTH],
                            .buffers = (int)min_int(divide_up(task_depth(task), sides[DEPTH]), MOST_BUFFERS),
                            .mirrored = product && whole && is_mirrored(task)};
    struct task block = task_part(task, (struct region){0, 0, layout.rows, layout.columns});
    if (product)
        block = task_slice(&block, 0, layout.depth);
    layout.bytes = device_view_bytes(task->type, &block.out, items);
    for (int buffer = 0; buffer < layout.buffers; buffer++) {
        for (int t = 0; t < task->terms; t++) {
            layout.left[buffer][t] = layout.bytes;
            layout.bytes += device_view_bytes(task->type, &block.term[t].left, items);
        }
        for (int t = 0; t < task->terms && product; t++) {
            layout.right[buffer][t] =
                layout.mirrored ? layout.left[buffer][task->terms - 1 - t] : layout.bytes;
            layout.bytes += layout.mirrored ? 0 : device_view_bytes(task->type, &block.term[t].right, items);
        }
    }
    if (task->routine == GPUBLAS_TRMM) {
        layout.old_output = layout.bytes;
        layout.bytes += device_view_bytes(task->type, &block.out, items);
    }
    return layout;
}

static int64_t halved(int64_t side) {
    return side > 256 ? round_up(side / 2, 128) : side > 64 ? round_up(side / 2, 32) : divide_up(side, 2);
}

/* A long k goes in slices, so that computing overlaps uploading although the output is too small to cut. */
static int64_t streaming_depth(const struct task *task) {
    int64_t m = task->out.rows, n = task->out.columns, k = task_depth(task);
    int64_t depth =
        round_up(max_int(max_int(max_int(m, n), 1024), 8 * MIB / ((m + n) * type_size(task->type))), 128);
    return k > 2 * depth ? depth : k;
}

/* When one side alone is cut, every operand still goes up once. */
static struct layout cut_one_side(const struct task *task, const int64_t whole[SIDES], int side,
                                  int64_t budget) {
    int64_t sides[SIDES] = {whole[ROWS], whole[COLUMNS],
                            side == DEPTH ? whole[DEPTH] : min_int(task_depth(task), LONGEST_SIDE)};
    struct layout layout = arrange(task, sides, 1);
    while (layout.bytes > budget && sides[side] > (task->routine == GPUBLAS_GEMM ? SHORTEST_GOOD_SIDE : 1)) {
        sides[side] = halved(sides[side]);
        layout = arrange(task, sides, 1);
    }
    return layout;
}

static struct layout layout_for_product(const struct task *task, int64_t sides[SIDES], int64_t budget) {
    struct layout layout = cut_one_side(task, sides, DEPTH, budget);
    int longer_side = sides[ROWS] > sides[COLUMNS] ? ROWS : COLUMNS;
    if (layout.bytes > budget && task->out.shape == GENERAL)
        layout = cut_one_side(task, sides, longer_side, budget);
    /* Traffic falls with the block's sides and does not depend on the depth, so that gives way first. */
    while (layout.bytes > budget && max_int(max_int(sides[ROWS], sides[COLUMNS]), sides[DEPTH]) > 1) {
        longer_side = sides[ROWS] > sides[COLUMNS] ? ROWS : COLUMNS;
        int side =
            sides[DEPTH] > max_int(sides[longer_side] / 8, SHORTEST_GOOD_SIDE) || sides[longer_side] == 1
                ? DEPTH
                : longer_side;
        sides[side] = halved(sides[side]);
        layout = arrange(task, sides, 1);
    }
    return layout;
}

struct layout layout_for(const struct task *task, int64_t budget) {
    struct region whole = task_region(task);
    int64_t sides[SIDES] = {whole.rows, whole.columns, task_depth(task)};
    if (task->batch > 1) {
        struct layout layout = arrange(task, sides, min_int(task->batch, LONGEST_SIDE));
        while (layout.bytes > budget && layout.items > 1)
            layout = arrange(task, sides, divide_up(layout.items, 2));
        return layout;
    }
    sides[COLUMNS] = min_int(sides[COLUMNS], LONGEST_SIDE);
    if (task->routine != GPUBLAS_GEMM)
        return cut_one_side(task, sides, COLUMNS, budget);
    sides[ROWS] = min_int(sides[ROWS], LONGEST_SIDE);
    sides[DEPTH] = streaming_depth(task);
    return layout_for_product(task, sides, budget);
}
