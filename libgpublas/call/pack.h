/* Moving elements between a caller's matrix and a staging buffer. Only the matrix's own elements are touched.
 */
#ifndef GPUBLAS_CALL_PACK_H
#define GPUBLAS_CALL_PACK_H

#include "call/view.h"

/* A region of a host view, as stored, and where it is staged. In a batch, the columns count on through the
 * matrices. */
struct staging {
    gpublas_type type;
    const struct view *view;
    struct region region;
    char *buffer;
    int64_t ld;
    bool streams; /* copies write past the cache */
};

/* The staging of a part of the region. */
struct staging staging_part(const struct staging *staging, struct region part);

/* Fills the buffer with the region in full: the mirror image, zeros or unit diagonal that its shape implies.
 */
void pack(const struct staging *staging);

/* Sets the region's stored elements to beta times themselves plus the buffer. With beta = 0 they are not
 * read. A NULL buffer counts as zeros. */
void commit(const struct staging *staging, scalar beta);

/* These two look at the stored elements of one matrix, not a batch. The second adds the magnitudes of their
 * real and imaginary parts to the sum for each column. */
bool source_is_finite(const struct staging *staging);
void source_add_column_sums(const struct staging *staging, _Atomic double *sums);

#endif
