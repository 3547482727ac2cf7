/* The device's BLAS. OpenBLAS is called through its own handle, which bypasses gpublas in a program too. */
#include "device.h"

#include <dlfcn.h>
#include <stdio.h>

static void *_Atomic library;

bool library_open(void) {
    library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
    return library != NULL;
}

library_routine *library_find(char type, const char *name) {
    char symbol[32];
    snprintf(symbol, sizeof symbol, "%c%s_", type, name);
    library_routine *routine = dlsym(library, symbol);
    REQUIRE(routine, "OpenBLAS has its LAPACK");
    return routine;
}

double complex load(gpublas_type type, const char *array, int64_t index) {
    return type == GPUBLAS_S   ? ((const float *)array)[index]
           : type == GPUBLAS_D ? ((const double *)array)[index]
           : type == GPUBLAS_C ? ((const float complex *)array)[index]
                               : ((const double complex *)array)[index];
}

void store(gpublas_type type, char *array, int64_t index, double complex value) {
    if (type == GPUBLAS_S)
        ((float *)array)[index] = (float)creal(value);
    else if (type == GPUBLAS_D)
        ((double *)array)[index] = creal(value);
    else if (type == GPUBLAS_C)
        ((float complex *)array)[index] = (float complex)value;
    else
        ((double complex *)array)[index] = value;
}

/* The triangle as it acts on a column of c, or from the right on a row, with its zeros. */
struct triangle {
    int64_t order;
    bool lower;
    double complex at[LARGEST_TRIANGLE][LARGEST_TRIANGLE];
};

static void expand(struct triangle *triangle, const gpublas_op *op, const char *a) {
    bool flipped = (op->transa != 'N') != (op->side == 'R');
    triangle->order = op->side == 'L' ? op->m : op->n;
    triangle->lower = (op->uplo == 'L') != flipped;
    for (int64_t i = 0; i < triangle->order; i++)
        for (int64_t j = 0; j < triangle->order; j++) {
            double complex value = i == j && op->diag == 'U';
            if (i == j ? op->diag == 'N' : (i > j) == triangle->lower)
                value = load(op->type, a, flipped ? j + i * op->a.ld : i + j * op->a.ld);
            triangle->at[i][j] = op->transa == 'C' ? conj(value) : value;
        }
}

/* Left out of the sanitizers for speed: it touches only the stack. */
__attribute__((no_sanitize("address", "thread", "undefined"))) static double complex
row_times(const double complex *row, const double complex *x, int64_t first, int64_t end) {
    double real = 0, imaginary = 0;
    for (int64_t j = first; j < end; j++) {
        real += creal(row[j]) * creal(x[j]) - cimag(row[j]) * cimag(x[j]);
        imaginary += creal(row[j]) * cimag(x[j]) + cimag(row[j]) * creal(x[j]);
    }
    return __builtin_complex(real, imaginary);
}

/* A product includes the zeros, as on real devices, and so spreads a NaN. */
static void apply_to_line(const struct triangle *triangle, const gpublas_op *op, char *line, int64_t step) {
    double complex x[LARGEST_TRIANGLE];
    int64_t order = triangle->order;
    for (int64_t i = 0; i < order; i++)
        x[i] = op->alpha * load(op->type, line, i * step);
    for (int64_t done = 0; done < order; done++) {
        int64_t i = triangle->lower ? done : order - 1 - done, first = triangle->lower ? 0 : i + 1;
        const double complex *row = triangle->at[i];
        if (op->routine == GPUBLAS_TRSM)
            x[i] = (x[i] - row_times(row, x, first, first + done)) / row[i];
        store(op->type, line, i * step, op->routine == GPUBLAS_TRSM ? x[i] : row_times(row, x, 0, order));
    }
}

static void apply_triangle(const gpublas_op *op, const char *a, char *c) {
    struct triangle triangle;
    bool left = op->side == 'L';
    expand(&triangle, op, a);
    for (int64_t line = 0; line < (left ? op->n : op->m); line++)
        apply_to_line(&triangle, op, c + line * (left ? op->c.ld : 1) * gpublas_type_size(op->type),
                      left ? 1 : op->c.ld);
}

static void dot(const gpublas_op *op, const char *a, const char *b, char *c) {
    double sum = 0;
    for (int64_t j = 0; j < op->n; j++)
        for (int64_t i = 0; i < op->m; i++)
            sum += creal(load(op->type, a, i + j * op->a.ld)) * creal(load(op->type, b, i + j * op->b.ld));
    store(op->type, c, 0, sum);
}

/* Little-endian, so 64-bit sizes serve as 32-bit ones, and a complex scalar as a real one. */
static void multiply(library_routine *routine, const gpublas_op *op, char *a, char *b, char *c) {
    double complex alpha, beta;
    store(op->type, (char *)&alpha, 0, op->alpha);
    store(op->type, (char *)&beta, 0, op->beta);
    int64_t lda = op->k ? op->a.ld : INT32_MAX, ldb = op->k ? op->b.ld : INT32_MAX;
    if (op->routine == GPUBLAS_GEMM)
        routine(&op->transa, &op->transb, &op->m, &op->n, &op->k, &alpha, a, &lda, b, &ldb, &beta, c,
                &op->c.ld);
    else if (op->routine <= GPUBLAS_HEMM)
        routine(&op->side, &op->uplo, &op->m, &op->n, &alpha, a, &lda, b, &ldb, &beta, c, &op->c.ld);
    else if (op->routine <= GPUBLAS_HERK)
        routine(&op->uplo, &op->transa, &op->n, &op->k, &alpha, a, &lda, &beta, c, &op->c.ld);
    else
        routine(&op->uplo, &op->transa, &op->n, &op->k, &alpha, a, &lda, b, &ldb, &beta, c, &op->c.ld);
}

static char *item_of(const struct submission *submission, int which, int64_t stride, int64_t item) {
    char *first = submission->accesses[which].start;
    if (submission->items[which])
        return submission->items[which][item];
    return first ? first + item * stride * gpublas_type_size(submission->op.type) : NULL;
}

void blas_compute(const struct submission *submission) {
    static const char *const names[GPUBLAS_ROUTINES] = {
        [GPUBLAS_GEMM] = "gemm", [GPUBLAS_SYMM] = "symm",   [GPUBLAS_HEMM] = "hemm",  [GPUBLAS_SYRK] = "syrk",
        [GPUBLAS_HERK] = "herk", [GPUBLAS_SYR2K] = "syr2k", [GPUBLAS_HER2K] = "her2k"};
    const gpublas_op *op = &submission->op;
    const struct access *accesses = submission->accesses;
    if (op->routine == GPUBLAS_DOT)
        dot(op, accesses[A].start, accesses[B].start, accesses[C].start);
    else if (!names[op->routine])
        apply_triangle(op, accesses[A].start, accesses[C].start);
    else {
        library_routine *routine = library_find("sdcz"[op->type], names[op->routine]);
        for (int64_t item = 0; item < op->batch; item++)
            multiply(routine, op, item_of(submission, A, op->a.stride, item),
                     item_of(submission, B, op->b.stride, item), item_of(submission, C, op->c.stride, item));
    }
}
