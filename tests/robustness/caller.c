/* caller [ORDER [ROUTINE...]]: makes checked calls in the user's locale, and prints who did each, and why.
 * The default is one dgemm of order 20. */
#include "../support/harness.h"
#include "problems/problem.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void call(const char *name, int64_t order) {
    if (strcmp(name + 1, "dot") == 0) {
        struct matrix x = matrix_create(*name, false, order * order, 1, 0, 1);
        for (int64_t i = 0; i < x.rows; i++)
            matrix_set(&x, 0, i, 0, 2);
        double sum = *name == 's'
                         ? gpublas_sdot_matrix(x.rows, 1, (void *)x.data, x.ld, (void *)x.data, x.ld)
                         : gpublas_ddot_matrix(x.rows, 1, (void *)x.data, x.ld, (void *)x.data, x.ld);
        assert_true(sum == (double)(4 * x.rows));
        matrix_destroy(&x);
        return;
    }
    enum level3 routine = level3_named(name + 1);
    assert_true(routine < ROUTINES);
    struct problem problem = problem_random(routine, *name, 1);
    problem.m = problem.n = problem.k = order;
    problem_fill(&problem);
    problem_call(&problem);
    problem_assert_right(&problem);
    problem_destroy(&problem);
}

int main(int argc, char **argv) {
    setlocale(LC_ALL, "");
    setenv("CMOCKA_TEST_ABORT", "1", true);
    int64_t order = argc > 1 ? strtol(argv[1], NULL, 10) : 20;
    gpublas_reset_counters();
    for (int i = 2; i < argc || i == 2; i++)
        call(i < argc ? argv[i] : "dgemm", order);
    gpublas_counter counters[64];
    size_t count = gpublas_read_counters(counters, COUNT_OF(counters));
    for (size_t i = 0; i < count && i < COUNT_OF(counters); i++)
        printf("%s %s %u\n", counters[i].backend, counters[i].reason, (unsigned)counters[i].devices);
    return EXIT_SUCCESS;
}
