/* Seeded random numbers. Each thread has its own sequence. */
#ifndef GPUBLAS_PROBLEMS_RANDOM_H
#define GPUBLAS_PROBLEMS_RANDOM_H

#include "base/util.h"

void random_seed(uint64_t seed);
int64_t random_between(int64_t low, int64_t high);
char random_letter(const char *letters);
/* From -1 to 1. */
double random_real(void);

#endif
