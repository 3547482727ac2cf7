#include "offload/prefault.h"

#include "report/trace.h"

#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* A huge page. */
static const int64_t STRETCH = 2097152;

void prefault_plan(struct prefault *pages, const struct queue_plan *downloads) {
    if (downloads->count == 0)
        return;
    const struct transfer *output = &downloads->steps[0].transfer;
    const struct view *view = &output->host;
    /* Pages that the call would not write stay untouched. */
    uintptr_t page = getpagesize(), size = type_size(output->type);
    if (view->shape != GENERAL || view->matrix.listed || view->matrix.stride ||
        (view->matrix.ld - view->rows) * size >= page)
        return;
    uintptr_t first = (uintptr_t)matrix_address(&view->matrix, output->type, 0),
              start = round_up((int64_t)first, (int64_t)page);
    uintptr_t end = (first + (view->matrix.ld * (view->columns - 1) + view->rows) * size) / page * page;
    unsigned char is_resident;
    if (end < start + 2 * STRETCH ||
        mincore((void *)((start + end) / 2 / page * page), page, &is_resident) != 0 || is_resident & 1)
        return;
    pages->start = start;
    pages->end = end;
    pages->next = start / STRETCH * STRETCH;
}

bool prefault_next(struct prefault *pages) {
    if (pages->next >= pages->end)
        return false;
    int64_t stretch = (int64_t)atomic_fetch_add(&pages->next, STRETCH);
    int64_t start = max_int(stretch, (int64_t)pages->start),
            end = min_int(stretch + STRETCH, (int64_t)pages->end);
    double began = trace_clock();
    if (start < end)
        madvise((void *)start, end - start, MADV_POPULATE_WRITE);
    trace_span("fault in", THIS_THREAD, began);
    return true;
}
