#include "matrix.h"

#include "harness.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_BYTES = 1 << 16 };

size_t size_of_type(char type) {
    return type == 's' ? 4 : type == 'z' ? 16 : 8;
}

bool is_complex_type(char type) {
    return type == 'c' || type == 'z';
}

long double epsilon_of_type(char type) {
    return type == 's' || type == 'c' ? FLT_EPSILON : DBL_EPSILON;
}

long double magnitude(precise value) {
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

precise load_value(char type, const void *from) {
    return type == 's'   ? *(const float *)from
           : type == 'd' ? *(const double *)from
           : type == 'c' ? *(const float complex *)from
                         : *(const double complex *)from;
}

void store_value(char type, void *to, precise value) {
    if (type == 's')
        *(float *)to = (float)creall(value);
    else if (type == 'd')
        *(double *)to = (double)creall(value);
    else if (type == 'c')
        *(float complex *)to = (float complex)value;
    else
        *(double complex *)to = (double complex)value;
}

static size_t whole_pages(size_t bytes) {
    size_t page = getpagesize();
    return (bytes + page - 1) / page * page;
}

static char *first_page(const struct matrix *matrix) {
    return matrix->data + matrix->bytes - whole_pages(matrix->bytes);
}

void matrix_set_writable(const struct matrix *matrix, bool writable) {
    assert_int_equal(
        mprotect(first_page(matrix), whole_pages(matrix->bytes), PROT_READ | (writable ? PROT_WRITE : 0)), 0);
}

void matrix_allow_overread(const struct matrix *matrix) {
    assert_int_equal(mprotect(matrix->data + matrix->bytes, GUARD_BYTES, PROT_READ), 0);
}

static void allocate(struct matrix *matrix) {
    char *mapping = mmap(NULL, whole_pages(matrix->bytes) + 2 * GUARD_BYTES, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(mapping, MAP_FAILED);
    matrix->data = mapping + GUARD_BYTES + whole_pages(matrix->bytes) - matrix->bytes;
    matrix_set_writable(matrix, true);
}

struct matrix matrix_create(char type, bool row_major, int64_t rows, int64_t columns, int64_t padding,
                            int64_t count) {
    int64_t length = row_major ? columns : rows, lines = row_major ? rows : columns;
    struct matrix matrix = {type,  row_major, rows, columns, (length ? length : 1) + padding,
                            count, 0,         NULL, 0};
    matrix.stride = matrix.ld * lines + padding;
    if (rows && columns && count)
        matrix.bytes = ((count - 1) * matrix.stride + (lines - 1) * matrix.ld + length) * size_of_type(type);
    allocate(&matrix);
    memset(matrix.data, 0xff, matrix.bytes);
    return matrix;
}

struct matrix matrix_copy(const struct matrix *matrix) {
    struct matrix copy = *matrix;
    allocate(&copy);
    memcpy(copy.data, matrix->data, copy.bytes);
    return copy;
}

void matrix_destroy(struct matrix *matrix) {
    munmap(first_page(matrix) - GUARD_BYTES, whole_pages(matrix->bytes) + 2 * GUARD_BYTES);
}

void *matrix_at(const struct matrix *matrix, int64_t item, int64_t i, int64_t j) {
    int64_t index = matrix->row_major ? j + i * matrix->ld : i + j * matrix->ld;
    return matrix->data + (item * matrix->stride + index) * (int64_t)size_of_type(matrix->type);
}

precise matrix_get(const struct matrix *matrix, int64_t item, int64_t i, int64_t j) {
    return load_value(matrix->type, matrix_at(matrix, item, i, j));
}

void matrix_set(const struct matrix *matrix, int64_t item, int64_t i, int64_t j, precise value) {
    store_value(matrix->type, matrix_at(matrix, item, i, j), value);
}

bool is_in_triangle(char uplo, int64_t i, int64_t j) {
    return uplo == 'U' ? i <= j : uplo == 'L' ? i >= j : true;
}

void matrix_randomise(const struct matrix *matrix, char uplo, double scale) {
    for (int64_t item = 0; item < matrix->count; item++)
        for (int64_t j = 0; j < matrix->columns; j++)
            for (int64_t i = 0; i < matrix->rows; i++)
                if (is_in_triangle(uplo, i, j)) {
                    double real = scale * random_real();
                    matrix_set(matrix, item, i, j, real + scale * random_real() * I);
                }
}

bool matrix_same_outside(const struct matrix *a, const struct matrix *b, char uplo) {
    size_t size = size_of_type(a->type);
    for (int64_t index = 0; index < (int64_t)(a->bytes / size); index++) {
        int64_t along = index % a->stride % a->ld, line = index % a->stride / a->ld;
        int64_t i = a->row_major ? line : along, j = a->row_major ? along : line;
        bool is_element = i < a->rows && j < a->columns && is_in_triangle(uplo, i, j);
        if (!is_element && memcmp(a->data + index * size, b->data + index * size, size) != 0)
            return false;
    }
    return true;
}
