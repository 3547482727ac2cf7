#include "matrix.h"

#include "random.h"

#include <err.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_BYTES = 1 << 16, MALLOC_HEADER_BYTES = 16, PART_BYTES = 4 << 20 };

static void in_turn(int64_t threads, int64_t count, void (*task)(void *context, int64_t index),
                    void *context) {
    (void)threads;
    for (int64_t index = 0; index < count; index++)
        task(context, index);
}

struct matrix_setup matrix_setup = {.loop = in_turn};

size_t size_of_type(char type) {
    return type == 's' ? 4 : type == 'z' ? 16 : 8;
}

bool is_complex_type(char type) {
    return type == 'c' || type == 'z';
}

char real_type_of(char type) {
    return type == 's' || type == 'c' ? 's' : 'd';
}

long double epsilon_of_type(char type) {
    return real_type_of(type) == 's' ? FLT_EPSILON : DBL_EPSILON;
}

long double magnitude(precise value) {
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

static precise load_value(char type, const void *from) {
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

static size_t mapped_bytes(const struct matrix *matrix) {
    return round_up((int64_t)matrix->bytes + (matrix_setup.is_for_timing ? GUARD_BYTES : 0), getpagesize());
}

static char *first_page(const struct matrix *matrix) {
    return matrix->data - (uintptr_t)matrix->data % getpagesize();
}

static void protect(char *start, size_t bytes, int protection) {
    if (mprotect(start, bytes, protection) != 0)
        err(EXIT_FAILURE, "cannot have an array of %zu bytes", bytes);
}

void matrix_set_writable(const struct matrix *matrix, bool writable) {
    protect(first_page(matrix), mapped_bytes(matrix),
            PROT_READ | (writable || matrix_setup.is_for_timing ? PROT_WRITE : 0));
}

void matrix_allow_overread(const struct matrix *matrix) {
    protect(first_page(matrix) + mapped_bytes(matrix), GUARD_BYTES, PROT_READ);
}

static void allocate(struct matrix *matrix) {
    char *mapping =
        mmap(NULL, mapped_bytes(matrix) + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        err(EXIT_FAILURE, "cannot have an array of %zu bytes", matrix->bytes);
    matrix->data = mapping + GUARD_BYTES +
                   (matrix_setup.is_for_timing ? MALLOC_HEADER_BYTES : mapped_bytes(matrix) - matrix->bytes);
    matrix_set_writable(matrix, true);
}

struct assignment {
    const struct matrix *to, *from;
};

static void assign_part(void *context, int64_t part) {
    const struct assignment *assignment = context;
    int64_t first = part * PART_BYTES, bytes = min_int(PART_BYTES, (int64_t)assignment->to->bytes - first);
    if (assignment->from)
        memcpy(assignment->to->data + first, assignment->from->data + first, bytes);
    else
        memset(assignment->to->data + first, 0xff, bytes);
}

void matrix_assign(const struct matrix *to, const struct matrix *from) {
    matrix_setup.loop(INT32_MAX, divide_up((int64_t)to->bytes, PART_BYTES), assign_part,
                      &(struct assignment){to, from});
}

struct matrix matrix_create(char type, bool row_major, int64_t rows, int64_t columns, int64_t padding,
                            int64_t count) {
    int64_t length = row_major ? columns : rows, lines = row_major ? rows : columns;
    struct matrix matrix = {type,  row_major, rows, columns, (length ? length : 1) + padding,
                            count, 0,         NULL, 0};
    double bytes = (double)matrix.ld * (double)lines * (double)count * (double)size_of_type(type);
    if (bytes > (double)sysconf(_SC_PHYS_PAGES) * getpagesize())
        errx(EXIT_FAILURE, "an array of %.3g bytes does not fit in memory", bytes);
    matrix.stride = matrix.ld * lines + padding;
    if (rows && columns && count)
        matrix.bytes = ((count - 1) * matrix.stride + (lines - 1) * matrix.ld + length) * size_of_type(type);
    allocate(&matrix);
    matrix_assign(&matrix, NULL);
    return matrix;
}

struct matrix matrix_copy(const struct matrix *matrix) {
    struct matrix copy = *matrix;
    if (!matrix->data)
        return copy;
    allocate(&copy);
    matrix_assign(&copy, matrix);
    return copy;
}

void matrix_destroy(struct matrix *matrix) {
    if (matrix->data)
        munmap(first_page(matrix) - GUARD_BYTES, mapped_bytes(matrix) + 2 * GUARD_BYTES);
    matrix->data = NULL;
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

/* A line is a column, or a row of a row-major matrix. They are numbered through the whole batch. */
static int64_t lines_in_each(const struct matrix *matrix) {
    return matrix->row_major ? matrix->rows : matrix->columns;
}

static int64_t line_count(const struct matrix *matrix) {
    return matrix->bytes ? lines_in_each(matrix) * matrix->count : 0;
}

/* The elements of a line that are in a triangle, counted from the start of the data. */
struct run {
    int64_t first, end;
};

static struct run run_of(const struct matrix *matrix, char uplo, int64_t number) {
    int64_t line = number % lines_in_each(matrix),
            length = matrix->row_major ? matrix->columns : matrix->rows;
    int64_t start = number / lines_in_each(matrix) * matrix->stride + line * matrix->ld;
    bool from_diagonal = uplo == (matrix->row_major ? 'U' : 'L');
    return (struct run){start + (from_diagonal ? min_int(line, length) : 0),
                        start + (uplo && !from_diagonal ? min_int(line + 1, length) : length)};
}

struct filling {
    const struct matrix *matrix;
    char uplo;
    double scale;
    uint64_t seed;
    int64_t lines_in_part;
};

static void fill_part(void *context, int64_t part) {
    const struct filling *filling = context;
    const struct matrix *matrix = filling->matrix;
    uint64_t state = hash_add(filling->seed, part);
    int64_t reals = 1 + is_complex_type(matrix->type),
            end = min_int((part + 1) * filling->lines_in_part, line_count(matrix));
    for (int64_t line = part * filling->lines_in_part; line < end; line++) {
        struct run run = run_of(matrix, filling->uplo, line);
        for (int64_t at = run.first * reals; at < run.end * reals; at++)
            if (real_type_of(matrix->type) == 's')
                ((float *)matrix->data)[at] = (float)(filling->scale * random_next(&state));
            else
                ((double *)matrix->data)[at] = filling->scale * random_next(&state);
    }
}

void matrix_randomise(const struct matrix *matrix, char uplo, double scale) {
    struct filling filling = {matrix, uplo, scale, random_between(0, INT64_MAX - 1),
                              divide_up(PART_BYTES / 8, matrix->ld)};
    matrix_setup.loop(INT32_MAX, divide_up(line_count(matrix), filling.lines_in_part), fill_part, &filling);
}

bool matrix_same_outside(const struct matrix *a, const struct matrix *b, char uplo) {
    size_t size = size_of_type(a->type), checked = 0;
    for (int64_t line = 0; line < line_count(a); line++) {
        struct run run = run_of(a, uplo, line);
        if (memcmp(a->data + checked, b->data + checked, run.first * size - checked) != 0)
            return false;
        checked = run.end * size;
    }
    return checked == a->bytes || memcmp(a->data + checked, b->data + checked, a->bytes - checked) == 0;
}

bool matrix_is_finite(const struct matrix *matrix, char uplo) {
    int64_t reals = 1 + is_complex_type(matrix->type);
    bool is_finite = true, is_single = real_type_of(matrix->type) == 's';
    for (int64_t line = 0; line < line_count(matrix) && is_finite; line++) {
        struct run run = run_of(matrix, uplo, line);
        for (int64_t at = run.first * reals; at < run.end * reals; at++)
            is_finite &=
                is_single ? isfinite(((float *)matrix->data)[at]) : isfinite(((double *)matrix->data)[at]);
    }
    return is_finite;
}
