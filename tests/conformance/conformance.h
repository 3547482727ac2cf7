/* One suite for every backend. */
#ifndef TESTS_CONFORMANCE_H
#define TESTS_CONFORMANCE_H

#include "../support/harness.h"
#include "problems/problem.h"

/* The backend under test, and how many times the usual number of cases to run on it. */
extern const char *backend;
extern int effort;

/* Runs `check` for each routine from `first` to `last`, in each type that it has. */
void for_each_routine(enum level3 first, enum level3 last, void (*check)(enum level3 routine, char type));

/* Each returns its number of failures. */
int test_level3(void);
int test_special_values(void);
int test_dot(void);
int test_batches(void);

#endif
