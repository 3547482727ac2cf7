/* Whatever fails on a device, the caller gets the right result. */
#include "scenario.h"

#include <math.h>

#define THE_FAILURE "the test asked for a failure"

static const int statuses[] = {GPUBLAS_FAILED, GPUBLAS_NO_MEMORY, KILLED, GPUBLAS_LOST, GPUBLAS_UNSUPPORTED};
static bool always_kills;

/* Fails the first action, then the second, and so on until the call has no more. Each trial has a fresh
 * process, so that the start and allocation fail too. The statuses take turns. */
static void fail_each_action(void (*call_and_check)(void *subject), void *subject, int step) {
    static int turn;
    int countdown = 0;
    do {
        assert_true(ftruncate(STDERR_FILENO, 0) == 0 && lseek(STDERR_FILENO, 0, SEEK_SET) == 0);
        int status = always_kills ? KILLED : statuses[turn++ % COUNT_OF(statuses)];
        countdown += (int)random_between(1, step);
        fprintf(stderr, "failing action %d with status %d\n", countdown, status);
        rig_create();
        if (in_child()) {
            fail_next(0, ANY_ACTION, countdown, status);
            call_and_check(subject);
            assert_true(lines_saying("") <= device(0)->failures);
            assert_int_equal(lines_saying(status == KILLED ? "killed" : THE_FAILURE), lines_saying(""));
            assert_true(device(0)->failures || calls_done_by("testdevice") == 1);
            _exit(EXIT_SUCCESS);
        }
    } while (device(0)->failures);
    assert_true(countdown > 7);
}

struct known {
    struct problem problem;
    struct matrix right;
};

/* Every element is compared, which the reference is too slow for. NaN marks what must stay as it was. */
static void compare_with_known(void *subject) {
    const struct known *known = subject;
    const struct matrix *c = &known->problem.c;
    bool twice = c->type == 'd' || c->type == 'z';
    gpublas_reset_counters();
    problem_call(&known->problem);
    for (size_t i = 0; i < c->bytes / (twice ? 8 : 4); i++) {
        double got = twice ? ((double *)c->data)[i] : ((float *)c->data)[i];
        double wanted = twice ? ((double *)known->right.data)[i] : ((float *)known->right.data)[i];
        if (isnan(wanted) ? !isnan(got) : !(fabs(got - wanted) <= (twice ? 1e-11 : 1e-3)))
            fail_msg("%c%s: number %zu is %g, not %g", c->type, routine_names[known->problem.routine], i, got,
                     wanted);
    }
}

static void fail_throughout(struct problem problem) {
    problem.beta = -0.5;
    problem_fill(&problem);
    struct known known = {problem, matrix_copy(&problem.c)};
    assert_int_equal(gpublas_set_backend("host"), 0);
    problem_call(&problem);
    problem_assert_right(&problem);
    memcpy(known.right.data, problem.c.data, problem.c.bytes);
    problem_restore_output(&problem);
    assert_int_equal(gpublas_set_backend(NULL), 0);
    fail_each_action(compare_with_known, &known, 1);
    matrix_destroy(&known.right);
    problem_destroy(&problem);
}

/* Outputs of over a megabyte come down in several pieces, so that some faults find them half written. */
static void fail_every_routine(enum level3 first, enum level3 last) {
    for (enum level3 routine = first; routine <= last; routine++)
        for (const char *side = routine == TRMM || routine == TRSM ? "LR" : "L"; *side; side++) {
            const char *types = routine_has_type(routine, 'd') ? "dcz" : "cz";
            struct problem problem = problem_random(routine, random_letter(types), 1);
            bool square_a = routine == SYMM || routine == HEMM || routine == TRMM || routine == TRSM;
            int64_t length = problem.type == 'z' ? 280 : 400;
            problem.side = *side;
            problem.api = random_between(FORTRAN, CBLAS_COLUMNS);
            problem.batch = routine >= BATCH ? 5 : 1;
            problem.m = square_a ? 60 : length / problem.batch;
            problem.n = square_a ? length * length / 60 : length;
            problem.k = 9;
            if (*side == 'R')
                problem.m = problem.n, problem.n = 60;
            fail_throughout(problem);
        }
}

SCENARIO(each_action_of_level_3_fails_in_turn, .may_warn = true) {
    fail_every_routine(GEMM, BATCH_STRIDED);
}

SCENARIO(each_action_of_tiled_calls_fails_in_turn, "GPUBLAS_DEVICE_MEMORY=1M", .may_warn = true) {
    random_seed(2);
    fail_every_routine(GEMM, GEMM);
    fail_every_routine(HER2K, TRSM);
    fail_every_routine(BATCH, BATCH);
}

static void fail_with_triangle(struct problem problem, int64_t order, int64_t other_side) {
    problem.m = problem.side == 'L' ? order : other_side;
    problem.n = problem.side == 'L' ? other_side : order;
    fail_throughout(problem);
}

/* The core splits the triangle itself, and the products in between work in place. */
SCENARIO(each_action_of_a_split_triangle_fails_in_turn, "GPUBLAS_DEVICE_MEMORY=1M", .may_warn = true) {
    for (enum level3 routine = TRMM; routine <= TRSM; routine++) {
        struct problem problem = problem_random(routine, 'z', 1);
        fail_with_triangle(problem, 180, 20);
    }
}

/* A triangle this large is committed in two bands, and the host goes on from the first one's solution. */
SCENARIO(each_action_of_a_banded_solve_fails_in_turn, .may_warn = true) {
    for (int i = 0; i < 4; i++) {
        struct problem problem = problem_random(TRSM, 'z', 1);
        problem.api = FORTRAN;
        problem.side = "LR"[i / 2];
        problem.uplo = "UL"[i % 2];
        problem.transa = 'C';
        fail_with_triangle(problem, 520, 3);
    }
}

/* A triangle this large is multiplied in two bands. */
SCENARIO(each_action_of_a_banded_multiplication_fails_in_turn, .may_warn = true) {
    for (int i = 0; i < 2; i++) {
        struct problem problem = problem_random(TRMM, 'z', 1);
        problem.api = FORTRAN;
        problem.side = "LR"[i];
        fail_with_triangle(problem, 1030, 3);
    }
}

static void check_a_dot(void *unused) {
    (void)unused;
    checked_dot(150000);
}

SCENARIO(each_action_of_dot_fails_in_turn, "GPUBLAS_DEVICE_MEMORY=1M", .may_warn = true) {
    fail_each_action(check_a_dot, NULL, 1);
}

static void check_a_system(void *system) {
    system_use_backend(system, "testdevice");
    system_call(system);
    system_assert_right(system);
}

/* Over 128 columns, a triangle comes down in two panels. */
static void fail_system(const struct routine *routine, char type, int step) {
    struct system system = system_plain(routine, type, routine == &routines[ROUTINE_potrf] ? 130 : 20);
    system_prepare(&system, "host");
    fail_each_action(check_a_system, &system, step);
    system_destroy(&system);
}

/* The drivers share their handling of faults, so most are only sampled. */
SCENARIO(actions_of_lapack_fail_in_turn, .may_warn = true) {
    const struct routine *routine = NULL;
    for (char type = 0; system_next_kind(&routine, &type);)
        if (type == 'c' || (type == 'd' && !routine_exists(routine, GPUBLAS_C)))
            fail_system(routine, type, 25);
    fail_system(&routines[ROUTINE_potrf], 's', 1);
}

SCENARIO(the_helper_is_killed_at_each_action, .may_warn = true) {
    always_kills = true;
    fail_every_routine(GEMM, GEMM);
    fail_every_routine(TRSM, TRSM);
    fail_each_action(check_a_dot, NULL, 1);
    fail_system(&routines[ROUTINE_gesv], 'd', 1);
}

SCENARIO(a_lost_device_gets_a_fresh_helper, .says = THE_FAILURE) {
    fail_next(0, 1U << WAIT, 2, GPUBLAS_LOST);
    assert_went(multiply(50), "host", "fault");
    await_end_of(device(0)->process);
    assert_went(multiply(50), "testdevice", "forced");
}

SCENARIO(a_failure_that_repeats_gets_one_line, .says = THE_FAILURE) {
    for (enum action action = UPLOAD; action <= DOWNLOAD; action++) {
        fail_next(0, 1U << action, 1, GPUBLAS_FAILED);
        assert_went(multiply(50), "host", "fault");
        assert_went(multiply(50), "testdevice", "forced");
    }
}

SCENARIO(tiles_shrink_when_memory_is_short) {
    device(0)->memory_left = MIB;
    for (enum level3 routine = 0; routine < ROUTINES; routine++) {
        struct problem problem = shaped(routine, 'z', routine >= BATCH ? 90 : 260, 260, 40);
        assert_went(solve(&problem), "testdevice", "forced");
        problem_destroy(&problem);
    }
    checked_dot(400000);
    assert_went(only_counter(), "testdevice", "forced");
}

SCENARIO(a_later_call_tries_for_memory_again, .says = "out of memory") {
    device(0)->memory_left = 1;
    assert_went(multiply(300), "host", "memory");
    checked_dot(400000);
    assert_went(only_counter(), "host", "memory");
    device(0)->memory_left = 0;
    assert_went(multiply(300), "testdevice", "forced");
}

SCENARIO(a_later_call_tries_for_pinned_memory_again, .says = THE_FAILURE) {
    fail_next(0, 1U << PIN, 1, GPUBLAS_NO_MEMORY);
    assert_went(multiply(20), "host", "memory");
    assert_went(multiply(20), "testdevice", "forced");
}

SCENARIO(a_backend_that_cannot_start_gets_one_line, .says = THE_FAILURE) {
    fail_next(0, 1U << LIST, 1, GPUBLAS_FAILED);
    for (int i = 0; i < 3; i++)
        assert_went(multiply(20), "host", "unavailable");
}
