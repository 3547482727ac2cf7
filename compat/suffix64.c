/* cblas_dgemm64_ and dgemm_64_, with 64-bit integers: NumPy 1 wheels and Julia. */
#define PREFIX
#define SUFFIX 64_
#include "spelling.h"
