/* Invalid arguments reach the program's own handler, once, before anything is written. */
#include "scenario.h"

#include <ctype.h>

static struct report {
    int count, position;
    char name[32];
} report;
static jmp_buf *escape;

__attribute__((visibility("default"))) void xerbla_(const char *name, const int *position, int length) {
    report.count++;
    report.position = *position;
    snprintf(report.name, sizeof report.name, "%.*s", length, name);
    report.name[strcspn(report.name, " ")] = '\0';
    if (escape)
        longjmp(*escape, 1);
}

static void assert_reported(char type, const char *routine, int position) {
    if (report.count != 1 || tolower(report.name[0]) != type || strcasecmp(report.name + 1, routine) != 0 ||
        (position && report.position != position))
        fail_msg("%c%s, argument %d: %d reports, the last of %s, argument %d", type, routine, position,
                 report.count, report.name, report.position);
    report = (struct report){0};
}

/* The codes are those of `problem_position`. */
static void spoil(struct problem *p, char code) {
    char *letters[] = {&p->side, &p->uplo, &p->transa, &p->transb, &p->diag};
    int64_t *sizes[] = {&p->m, &p->n, &p->k, &p->batch, &p->a.stride, &p->b.stride, &p->c.stride};
    struct matrix *matrices[] = {&p->a, &p->b, &p->c};
    if (strchr("sutTd", code))
        *letters[strcspn("sutTd", (char[]){code, 0})] = 'X';
    else if (code >= 'A' && code <= 'C')
        matrices[code - 'A']->ld -= 1 + p->padding;
    else
        *sizes[strcspn("mnkz123", (char[]){code, 0})] = -1;
}

static void call_spoiled(struct problem problem, char code) {
    int position = problem_position(&problem, code);
    if (!position)
        return;
    spoil(&problem, code);
    jmp_buf here;
    escape = problem.routine != BATCH && random_between(0, 1) ? &here : NULL;
    static struct invocation call;
    assert_true(invocation_prepare(&call, &problem));
    if (!setjmp(here))
        invocation_call(&call);
    invocation_end(&call);
    escape = NULL;
    /* OpenBLAS numbers a CBLAS routine's arguments in its own way. */
    bool by_openblas = problem.routine < GEMMT && !has_wide_integers(problem.spelling);
    assert_reported(problem.type, routine_names[problem.routine],
                    by_openblas && problem.api != FORTRAN ? 0 : position);
}

/* Some of the matrices are empty: arguments are checked before any quick return. */
static void spoil_every_argument(const char *backend) {
    for (struct variant v = {0}; next_variant(&v);)
        for (int i = 0; i < 4; i++) {
            struct problem problem = problem_random(v.routine, v.type, 12);
            problem.m = i == 3 ? 0 : problem.m;
            problem.spelling = i % 2 ? SUFFIX_64 : PLAIN;
            problem_fill(&problem);
            matrix_set_writable(&problem.c, false);
            for (const char *code = "sutTdmnkz123ABC"; *code; code++)
                call_spoiled(problem, *code);
            problem_destroy(&problem);
        }
    assert_string_equal(multiply(30).backend, backend);
    assert_int_equal(report.count, 0);
}

SCENARIO(each_bad_argument_with_a_backend_named) {
    spoil_every_argument("testdevice");
}

SCENARIO(each_bad_argument_under_auto, "GPUBLAS_BACKEND=") {
    spoil_every_argument("host");
}

SCENARIO(transposes_that_a_rank_update_rejects) {
    for (enum level3 routine = SYRK; routine <= HER2K; routine++) {
        struct problem problem = shaped(routine, 'z', 5, 5, 5);
        problem.transa = routine == SYRK || routine == SYR2K ? 'C' : 'T';
        problem_call(&problem);
        assert_reported('z', routine_names[routine], 2);
        problem_destroy(&problem);
    }
    assert_false(device(0)->actions[OPEN]);
}

SCENARIO(a_bad_later_group_stops_the_whole_batch) {
    double input = 3, outputs[] = {1, 1};
    const int ones[] = {1, 1}, two = 2;
    const double scalars[] = {2, 2};
    void (*batch)() = find_function("dgemm_batch", FORTRAN, PLAIN);
    void *in[] = {&input, &input}, *out[] = {outputs, outputs + 1};
    batch("NN", "NN", ones, ones, ones, scalars, in, ones, in, ones, scalars, out, (int[]){1, 0}, &two, ones);
    assert_reported('d', "gemm_batch", 13);
    batch("NN", "NN", ones, ones, ones, scalars, in, ones, in, ones, scalars, out, ones, &(int){-1}, ones);
    assert_reported('d', "gemm_batch", 14);
    assert_true(outputs[0] == 1 && outputs[1] == 1);
}

SCENARIO(overlapping_outputs_of_a_strided_batch) {
    struct problem problem = shaped(BATCH_STRIDED, 's', 4, 4, 4);
    problem.c.stride--;
    problem_call(&problem);
    assert_reported('s', "gemm_batch_strided", 16);
}

SCENARIO(bad_arguments_of_a_matrix_dot) {
    static const int64_t cases[][5] = {{-1, 2, 2, 2, 1}, {2, -1, 2, 2, 2}, {2, 2, 1, 2, 4}, {0, 0, 1, 0, 6}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(gpublas_ddot_matrix(cases[i][0], cases[i][1], NULL, cases[i][2], NULL, cases[i][3]) == 0);
        assert_reported('d', "dot_matrix", (int)cases[i][4]);
    }
}

SCENARIO(bad_arguments_of_lapack) {
    const struct routine *routine = NULL;
    for (char type = 0; system_next_kind(&routine, &type);) {
        struct system system = system_random(routine, type, 5, 9);
        system_prepare(&system, "testdevice");
        system.value[ARG_lda] = system.value[ARG_m] - 1;
        system_call(&system);
        assert_true(system_integer(&system, ARG_info, 0) < 0);
        assert_reported(type, system_name(&system) + 1, 0);
        system_destroy(&system);
    }
    assert_false(device(0)->actions[OPEN]);
}
