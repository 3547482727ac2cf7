/* What the tests in C share: cmocka, seeded random numbers, and proof of who did a call. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <gpublas.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Automake's exit status for a skipped test. */
enum { EXIT_SKIPPED = 77 };

/* Each thread has its own sequence. */
void random_seed(uint64_t seed);
int64_t random_between(int64_t low, int64_t high);
char random_letter(const char *letters);

/* From -1 to 1. */
double random_real(void);

/* The counter of the one call made since gpublas_reset_counters. Fails the test if there is not exactly one.
 */
gpublas_counter only_counter(void);

void assert_went(gpublas_counter counter, const char *backend, const char *reason);

/* Fails the test unless that call was done by `backend`, and resets the counters. */
void assert_done_by(const char *backend);

#endif
