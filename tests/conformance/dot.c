/* Dot products of vectors and of matrices. */
#include "conformance.h"

#include <math.h>
#include <stdlib.h>

static long double call_dot(char type, int64_t n, const void *x, int64_t incx, const void *y, int64_t incy) {
    enum api api = random_between(FORTRAN, CBLAS_COLUMNS);
    void *function = find_function(type == 's' ? "sdot" : "ddot", api, random_between(PLAIN, SCIPY_64));
    intptr_t w[] = {n, incx, incy};
    if (api == FORTRAN)
        w[0] = (intptr_t)&n, w[1] = (intptr_t)&incx, w[2] = (intptr_t)&incy;
    return type == 's' ? ((float (*)())function)(w[0], x, w[1], y, w[2])
                       : ((double (*)())function)(w[0], x, w[1], y, w[2]);
}

static struct matrix random_vector(char type, int64_t n, int64_t increment) {
    struct matrix vector =
        matrix_create(type, false, 1, increment ? n : 1, increment ? llabs(increment) - 1 : 0, 1);
    matrix_randomise(&vector, 0, 1);
    matrix_set_writable(&vector, false);
    return vector;
}

static long double element(const struct matrix *vector, int64_t increment, int64_t i) {
    return creall(matrix_get(vector, 0, 0, increment > 0 ? i : increment < 0 ? vector->columns - 1 - i : 0));
}

static void assert_close(char type, long double got, long double wanted, long double size) {
    if (!(fabsl(got - wanted) <= 64 * epsilon_of_type(type) * size))
        fail_msg("%cdot gave %Lg, not %Lg", type, got, wanted);
}

static void any_increments(void **state) {
    (void)state;
    random_seed(21);
    for (int round = 0; round < 100; round++) {
        char type = "sd"[round % 2];
        int64_t incx = round / 2 % 5 - 2, incy = round / 10 % 5 - 2;
        int64_t n = random_between(1, incx && incy && round >= 50 ? 400000 : 100);
        struct matrix x = random_vector(type, n, incx), y = random_vector(type, n, incy);
        long double sum = 0, size = 0;
        for (int64_t i = 0; i < n; i++) {
            sum += element(&x, incx, i) * element(&y, incy, i);
            size += fabsl(element(&x, incx, i) * element(&y, incy, i));
        }
        assert_close(type, call_dot(type, n, x.data, incx, y.data, incy), sum, size);
        assert_done_by(backend);
        matrix_destroy(&x);
        matrix_destroy(&y);
    }
}

static void no_elements(void **state) {
    (void)state;
    for (int64_t n = -2; n <= 0; n++) {
        assert_true(call_dot('d', n, NULL, 1, NULL, -2) == 0);
        assert_done_by("host");
    }
}

static long double matrix_dot(const struct matrix *a, const struct matrix *b) {
    long double value =
        a->type == 's'
            ? gpublas_sdot_matrix(a->rows, a->columns, (void *)a->data, a->ld, (void *)b->data, b->ld)
            : gpublas_ddot_matrix(a->rows, a->columns, (void *)a->data, a->ld, (void *)b->data, b->ld);
    assert_done_by(backend);
    return value;
}

static void matrices(void **state) {
    (void)state;
    random_seed(22);
    for (int round = 0; round < 24; round++) {
        char type = "sd"[round % 2];
        int64_t m = random_between(1, round % 3 ? 3 : 900), n = random_between(1, round % 4 ? 900 : 2);
        struct matrix a = matrix_create(type, false, m, n, random_between(0, 1), 1);
        struct matrix b = matrix_create(type, false, m, n, 3 * random_between(0, 1), 1);
        matrix_randomise(&a, 0, 1);
        matrix_randomise(&b, 0, 1);
        long double sum = 0;
        for (int64_t index = 0; index < m * n; index++)
            sum += creall(matrix_get(&a, 0, index % m, index / m) * matrix_get(&b, 0, index % m, index / m));
        assert_close(type, matrix_dot(&a, &b), sum, (long double)(m * n) / 16);
        matrix_destroy(&a);
        matrix_destroy(&b);
    }
}

static void known_matrices(void **state) {
    static const int64_t cases[][3] = {{192, 192, 147456}, {193, 77, 59444}};
    (void)state;
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        const int64_t *known = cases[i / 2];
        struct matrix twos = matrix_create("sd"[i % 2], false, known[0], known[1], 7, 1);
        for (int64_t index = 0; index < known[0] * known[1]; index++)
            matrix_set(&twos, 0, index % known[0], index / known[0], 2);
        assert_true(matrix_dot(&twos, &twos) == known[2]);
        matrix_destroy(&twos);
    }
}

static void known_force(void **state) {
    (void)state;
    const float difference[] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1}, variance = 20 * 20;
    long double force =
        difference[0] * expl(-call_dot('s', 10, difference, 1, difference, 1) / variance) / variance;
    assert_true(fabsl(force + 0.0024383L) < 5e-8L);
    assert_done_by(backend);
}

int test_dot(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_increments), cmocka_unit_test(no_elements),
                                       cmocka_unit_test(matrices), cmocka_unit_test(known_matrices),
                                       cmocka_unit_test(known_force)};
    gpublas_reset_counters();
    return cmocka_run_group_tests_name("dot", tests, NULL, NULL);
}
