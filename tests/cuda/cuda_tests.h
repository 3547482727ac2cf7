/* Tests that need an NVIDIA GPU. They use CUDA as a program would. */
#ifndef TESTS_CUDA_TESTS_H
#define TESTS_CUDA_TESTS_H

#include "../support/harness.h"
#include "problems/problem.h"

#include <cuda.h>

#define MUST(call) assert_int_equal(call, CUDA_SUCCESS)

/* Starts CUDA and makes the first device's primary context current. */
CUcontext start_cuda(void);

/* Each returns its number of failures. A scenario needs a process of its own. */
int test_pointers(void);
int test_scenario(const char *name);

#endif
