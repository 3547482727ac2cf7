#include "lapack/signs.h"

#include "lapack/lines.h"

#include <stdlib.h>
#include <string.h>

/* To be freed. */
static scalar *weighted_sums(gpublas_type type, struct view vectors) {
    int64_t height = view_height(&vectors), width = view_width(&vectors);
    scalar *sums = calloc(1, width * sizeof *sums + height * sizeof(double) + 1);
    if (!sums)
        return NULL;
    double *weights = (double *)(sums + width);
    uint64_t seed = 1;
    for (int64_t i = 0; i < height; i++)
        weights[i] = random_next(&seed);
    sum_columns(type, vectors, weights, sums);
    return sums;
}

void settle_signs(gpublas_type type, struct view vectors, struct view partner) {
    scalar *factors = weighted_sums(type, vectors);
    int64_t count = factors ? view_width(&vectors) : 0;
    for (int64_t j = 0; j < count; j++)
        factors[j] = absolute(factors[j]) > 0 ? conjugate(factors[j]) / absolute(factors[j]) : 1;
    if (factors)
        scale_columns(type, vectors, factors);
    for (int64_t j = 0; j < count && vectors.conjugated != partner.conjugated; j++)
        factors[j] = conjugate(factors[j]);
    scale_columns(type,
                  view_part(partner, (struct region){0, 0, view_height(&partner),
                                                     min_int(count, view_width(&partner))}),
                  factors);
    free(factors);
}

/* A conjugate pair of a real matrix counts as one. */
struct eigenvalue {
    double key;
    int64_t first, count;
};

static int by_descending_key(const void *a, const void *b) {
    const struct eigenvalue *left = a, *right = b;
    return left->key != right->key ? (left->key < right->key) - (left->key > right->key)
                                   : (int)(left->first - right->first);
}

static void reorder(char *array, int64_t pitch, int64_t bytes, const struct eigenvalue *order, int64_t n,
                    char *spare) {
    for (int64_t j = 0; j < n && array; j++)
        memcpy(spare + j * bytes, array + j * pitch, bytes);
    for (int64_t j = 0; j < n && array; order++)
        for (int64_t member = 0; member < order->count; member++)
            memcpy(array + j++ * pitch, spare + (order->first + member) * bytes, bytes);
}

/* Only the sign is free, since a vector's largest element is real. */
static void settle_real_signs(gpublas_type type, struct view vectors, const struct eigenvalue *order,
                              int64_t count) {
    scalar *factors = weighted_sums(type, vectors);
    if (!factors)
        return;
    for (const struct eigenvalue *value = order; value < order + count; value++)
        factors[value->first] = factors[value->first + value->count - 1] =
            __real__ factors[value->first] < 0 ? -1 : 1;
    scale_columns(type, vectors, factors);
    free(factors);
}

void settle_general_spectrum(gpublas_type type, int64_t n, void *values, void *imaginary_parts,
                             struct view vectors) {
    /* An odd slant, so that values on a line or a circle do not tie. */
    static const double SLANT = 0.0137;
    int64_t size = type_size(type), count = 0;
    struct eigenvalue *order = malloc(n * (sizeof *order + max_int(vectors.rows, 1) * size));
    if (!order)
        return;
    for (int64_t j = 0; j < n; j += order[count++].count) {
        scalar value = element_load(type, (char *)values + j * size);
        double imaginary = imaginary_parts ? __real__ element_load(type, (char *)imaginary_parts + j * size)
                                           : __imag__ value;
        order[count] = (struct eigenvalue){__real__ value + SLANT * imaginary, j,
                                           imaginary_parts && imaginary != 0 && j + 1 < n ? 2 : 1};
    }
    if (vectors.rows)
        settle_real_signs(type, vectors, order, count);
    qsort(order, count, sizeof *order, by_descending_key);
    reorder(values, size, size, order, n, (char *)(order + n));
    reorder(imaginary_parts, size, size, order, n, (char *)(order + n));
    reorder(vectors.matrix.memory, vectors.matrix.ld * size, vectors.rows * size, order, n,
            (char *)(order + n));
    free(order);
}
