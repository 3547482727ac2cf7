#ifndef TOOLS_MEDIAN_H
#define TOOLS_MEDIAN_H

#include <stdlib.h>

static inline int compare_samples(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts the samples. */
static inline double median_of(double *samples, int count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    return samples[count / 2];
}

#endif
