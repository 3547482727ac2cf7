#include "harness.h"

#include <string.h>

gpublas_counter only_counter(void) {
    gpublas_counter counter;
    assert_int_equal(gpublas_read_counters(&counter, 1), 1);
    assert_int_equal(counter.count, 1);
    return counter;
}

void assert_went(gpublas_counter counter, const char *backend, const char *reason) {
    if (strcmp(counter.backend, backend) != 0 || strcmp(counter.reason, reason) != 0)
        fail_msg("%s went to %s (%s), not to %s (%s)", counter.routine, counter.backend, counter.reason,
                 backend, reason);
}

void assert_done_by(const char *backend) {
    gpublas_counter counter = only_counter();
    if (strcmp(counter.backend, backend) != 0)
        fail_msg("%s was done by %s (%s), not by %s", counter.routine, counter.backend, counter.reason,
                 backend);
    gpublas_reset_counters();
}

void problem_assert_right(const struct problem *problem) {
    const char *fault = problem_fault(problem);
    if (fault)
        fail_msg("%s", fault);
}

void problem_run(struct problem problem, const char *backend) {
    problem_fill(&problem);
    gpublas_reset_counters();
    problem_call(&problem);
    problem_assert_right(&problem);
    assert_done_by(backend);
    problem_destroy(&problem);
}
