/* What the tests in C share: cmocka, problems with known answers, and proof of who did a call. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "problems/random.h"
#include "problems/system.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <gpublas.h>

/* Automake's exit status for a skipped test. */
enum { EXIT_SKIPPED = 77 };

/* The counter of the one call made since gpublas_reset_counters. Fails the test if there is not exactly one.
 */
gpublas_counter only_counter(void);
void assert_went(gpublas_counter counter, const char *backend, const char *reason);
/* Fails the test unless that call was done by `backend`, and resets the counters. */
void assert_done_by(const char *backend);

void problem_assert_right(const struct problem *problem);
/* Fill, call, check the result and who made it, destroy. */
void problem_run(struct problem problem, const char *backend);

/* Fills with the host's help. Then sends this routine alone to `backend`, so that what the host's LAPACK
 * passes to BLAS stays on the host, and resets the counters. */
void system_prepare(struct system *system, const char *backend);
void system_use_backend(const struct system *system, const char *backend);
/* The counter of this routine. The host's LAPACK makes calls of its own, which are counted beside it. */
gpublas_counter system_counter(const struct system *system);
/* The same call, made afresh on the host. Look at the counters first. */
struct system system_on_host(const struct system *system);
/* Checks the residuals, and compares with the host what they cannot show. */
void system_assert_right(const struct system *system);

#endif
