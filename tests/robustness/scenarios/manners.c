/* What a call must leave alone: the padding and the floating-point state. */
#include "scenario.h"

#include <fenv.h>
#include <sys/mman.h>

/* Each column ends at a page's end, and the page after it is all padding. */
static void protect_padding(const struct matrix *matrix, int protection) {
    for (int64_t j = 0; j + 1 < matrix->columns; j++)
        assert_int_equal(mprotect(matrix_at(matrix, 0, matrix->rows, j), getpagesize(), protection), 0);
}

/* Writing the old value back would race with another thread that owns it. */
SCENARIO(padding_is_not_even_read) {
    enum { ORDER = 201 };
    for (enum level3 routine = GEMM; routine <= GEMMT; routine++) {
        struct problem problem = problem_random(routine, 'z', 1);
        const struct matrix *matrices[] = {&problem.a, &problem.b, &problem.c};
        problem.api = FORTRAN;
        problem.m = problem.n = problem.k = ORDER;
        problem.padding = 2 * getpagesize() / (int64_t)size_of_type('z') - ORDER;
        problem_fill(&problem);
        for (int i = 0; i < COUNT_OF(matrices); i++)
            protect_padding(matrices[i], PROT_NONE);
        gpublas_reset_counters();
        problem_call(&problem);
        assert_done_by("testdevice");
        protect_padding(&problem.c, PROT_READ);
        problem_assert_right(&problem);
        problem_destroy(&problem);
    }
}

SCENARIO(complex_arrays_aligned_to_their_real_part_only) {
    for (enum level3 routine = 0; routine < ROUTINES; routine++) {
        struct problem problem = shaped(routine, "cz"[routine % 2], routine >= BATCH ? 70 : 300, 300, 20);
        const struct matrix *matrices[] = {&problem.a, &problem.b, &problem.c};
        size_t shift = size_of_type(problem.type) / 2;
        char *blocks[COUNT_OF(matrices)];
        for (int i = 0; i < COUNT_OF(matrices); i++) {
            blocks[i] = malloc(matrices[i]->bytes + shift);
            problem.moved[i] = memcpy(blocks[i] + shift, matrices[i]->data, matrices[i]->bytes);
        }
        gpublas_reset_counters();
        problem_call(&problem);
        assert_done_by("testdevice");
        memcpy(problem.c.data, problem.moved[2], problem.c.bytes);
        problem_assert_right(&problem);
        for (int i = 0; i < COUNT_OF(matrices); i++)
            free(blocks[i]);
        problem_destroy(&problem);
    }
}

/* Fortran programs trap on these, and NumPy turns their flags into warnings. Routing does arithmetic too. */
static void call_without_exceptions(void) {
    const int exceptions = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    for (struct variant v = {0}; next_variant(&v);)
        for (int i = 0; i < 4; i++) {
            struct problem problem = problem_random(v.routine, v.type, 9);
            if (i < 2)
                problem.m = problem.n = problem.k = i == 0 ? 0 : v.type == 'c' ? 70 : 2;
            problem.alpha = i == 2 ? 0 : problem.alpha;
            problem.batch = i == 3 && v.routine >= BATCH ? 0 : problem.batch;
            problem_fill(&problem);
            feclearexcept(exceptions);
            problem_call(&problem);
            if (fetestexcept(exceptions))
                fail_msg("%c%s raised an exception in round %d", v.type, routine_names[v.routine], i);
            problem_destroy(&problem);
        }
}

SCENARIO(no_spurious_exceptions_with_a_backend_named, "TEST_DEVICE_GFLOPS=1,2 GPUBLAS_TRACE=/dev/null") {
    call_without_exceptions();
}

SCENARIO(no_spurious_exceptions_under_auto, "GPUBLAS_BACKEND=", EAGER_PROFILE) {
    call_without_exceptions();
}
