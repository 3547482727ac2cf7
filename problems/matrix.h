/* Matrices in which everything that is no element is NaN. */
#ifndef PROBLEMS_MATRIX_H
#define PROBLEMS_MATRIX_H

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

/* By default a matrix ends at an unmapped page, and one thread fills it. */
extern struct matrix_setup {
    /* They then lie in their pages as large arrays from malloc do. With malloc itself, alignment would depend
     * on what else has been allocated, and can change a short call's time by a third. */
    bool is_for_timing;
    void (*loop)(int64_t threads, int64_t count, void (*task)(void *context, int64_t index), void *context);
} matrix_setup;

size_t size_of_type(char type);
char real_type_of(char type);
bool is_complex_type(char type);
long double epsilon_of_type(char type);

/* |re| + |im| */
long double magnitude(precise value);

void store_value(char type, void *to, precise value);

/* All NaN. `padding` elements follow each column, or row, and each matrix. */
struct matrix matrix_create(char type, bool row_major, int64_t rows, int64_t columns, int64_t padding,
                            int64_t count);
struct matrix matrix_copy(const struct matrix *matrix);
/* Copies a matrix of the same layout, padding included. From NULL, it makes all NaN. */
void matrix_assign(const struct matrix *to, const struct matrix *from);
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

bool matrix_is_finite(const struct matrix *matrix, char uplo);
/* Whether the two hold the same bytes everywhere but in the elements of that triangle. */
bool matrix_same_outside(const struct matrix *a, const struct matrix *b, char uplo);

#endif
