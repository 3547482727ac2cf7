/* Test matrices. Everything that is no element is NaN, and the last element is followed by an unmapped page.
 */
#ifndef TESTS_MATRIX_H
#define TESTS_MATRIX_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef long double complex precise;

struct matrix {
    char type; /* s, d, c or z */
    bool row_major;
    int64_t rows, columns, ld;
    int64_t count, stride; /* of a batch */
    char *data;
    size_t bytes;
};

size_t size_of_type(char type);
bool is_complex_type(char type);
long double epsilon_of_type(char type);

/* |re| + |im| */
long double magnitude(precise value);

precise load_value(char type, const void *from);
void store_value(char type, void *to, precise value);

/* All NaN. `padding` elements follow each column, or row, and each matrix. */
struct matrix matrix_create(char type, bool row_major, int64_t rows, int64_t columns, int64_t padding,
                            int64_t count);
struct matrix matrix_copy(const struct matrix *matrix);
void matrix_destroy(struct matrix *matrix);
/* Lets the guard pages be read, as OpenBLAS's complex gemv needs. Writing there still faults. */
void matrix_allow_overread(const struct matrix *matrix);
void matrix_set_writable(const struct matrix *matrix, bool writable);

void *matrix_at(const struct matrix *matrix, int64_t item, int64_t i, int64_t j);
precise matrix_get(const struct matrix *matrix, int64_t item, int64_t i, int64_t j);
void matrix_set(const struct matrix *matrix, int64_t item, int64_t i, int64_t j, precise value);

/* `uplo` is U, L, or 0 for the whole matrix. */
bool is_in_triangle(char uplo, int64_t i, int64_t j);
void matrix_randomise(const struct matrix *matrix, char uplo, double scale);

/* Whether the two hold the same bytes everywhere but in the elements of that triangle. */
bool matrix_same_outside(const struct matrix *a, const struct matrix *b, char uplo);

#endif
