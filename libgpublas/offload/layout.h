/* Cutting a task into blocks that fit a device, and placing a block's operands in the arena. */
#ifndef GPUBLAS_OFFLOAD_LAYOUT_H
#define GPUBLAS_OFFLOAD_LAYOUT_H

#include "call/task.h"

enum { MOST_BUFFERS = 3 };

struct layout {
    int64_t rows, columns, items; /* of a block, at most */
    int64_t depth;                /* of one slice of k */
    int buffers;                  /* sets of inputs, which the slices use in turn */
    bool mirrored;                /* each right operand is the transpose of a left one, and shares its area */
    /* Byte offsets. The output is at 0. */
    int64_t left[MOST_BUFFERS][2], right[MOST_BUFFERS][2];
    int64_t old_output; /* a triangular multiplication is not done in place */
    int64_t bytes;
};

/* Takes more than `budget` bytes only if the task cannot be cut further: a batch of matrices that are each
 * too large, or a triangle that is. */
struct layout layout_for(const struct task *task, int64_t budget);

#endif
