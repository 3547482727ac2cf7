/* Strided copies. */
#include "scenario.h"

enum {
    LENGTH = 1500,
    STEP = 1600,
    COLUMNS = 5,
    APART = LENGTH * STEP + LENGTH,
    ELEMENTS = APART + 3 * LENGTH
};

struct copy_case {
    int64_t from, from_step, to, to_step;
};

static void copy_column(void (*copy)(), enum api api, enum naming spelling, char *array, size_t size,
                        struct copy_case c) {
    bool wide = has_wide_integers(spelling);
    int64_t length = as_passed(LENGTH, wide), from_step = as_passed(c.from_step, wide),
            to_step = as_passed(c.to_step, wide);
    if (api == FORTRAN)
        copy(&length, array + c.from * size, &from_step, array + c.to * size, &to_step);
    else
        copy(length, array + c.from * size, from_step, array + c.to * size, to_step);
}

/* As a transposition does. */
static void copy_neighbouring_columns(const struct matrix *array, enum api api, enum naming spelling,
                                      struct copy_case c) {
    char name[] = {array->type, 'c', 'o', 'p', 'y', '\0'};
    for (int j = 0; j < COLUMNS; j++, c.from++, c.to++)
        copy_column(find_function(name, api, spelling), api, spelling, array->data, size_of_type(array->type),
                    c);
}

/* Compares with the host's own routine. */
static int64_t calls_on_threads(char type, enum api api, enum naming spelling, struct copy_case c) {
    struct matrix got = matrix_create(type, false, ELEMENTS, 1, 0, 1);
    matrix_randomise(&got, 0, 1);
    struct matrix wanted = matrix_copy(&got);
    assert_int_equal(gpublas_set_backend("host"), 0);
    copy_neighbouring_columns(&wanted, FORTRAN, PLAIN, c);
    assert_int_equal(gpublas_set_backend("testdevice"), 0);
    gpublas_reset_counters();
    copy_neighbouring_columns(&got, api, spelling, c);
    assert_memory_equal(got.data, wanted.data, got.bytes);
    matrix_destroy(&got);
    matrix_destroy(&wanted);
    return calls_done_by("threads");
}

SCENARIO(transpositions_use_the_threads_and_never_a_device, "GPUBLAS_THREADS=3") {
    for (int i = 0; i < 2 * NAMINGS; i++) {
        struct copy_case c =
            i % 3 ? (struct copy_case){0, STEP, APART, 1} : (struct copy_case){APART, 1, 0, STEP};
        assert_in_range(calls_on_threads("sdcz"[i % 4], i / 4 % 2 ? FORTRAN : CBLAS_COLUMNS, i % NAMINGS, c),
                        COLUMNS - 1, COLUMNS);
    }
    assert_int_equal(device(0)->actions[LIST], 0);
}

SCENARIO(odd_copies_are_the_hosts, "GPUBLAS_THREADS=3") {
    static const struct copy_case cases[] = {
        {0, -STEP, APART, 1}, {0, STEP, APART, -2},  {APART, 0, 0, STEP}, {0, STEP, APART, 0},
        {0, 1, APART, 1},     {0, STEP, STEP, STEP}, {9, STEP, 0, 1},     {0, STEP, (LENGTH - 1) * STEP, 1}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(calls_on_threads('d', FORTRAN, PLAIN, cases[i]), 0);
}
