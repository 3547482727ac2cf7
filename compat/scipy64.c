/* scipy_cblas_dgemm64_ and scipy_dgemm_64_, with 64-bit integers: NumPy 2 wheels. */
#define PREFIX scipy_
#define SUFFIX 64_
#include "spelling.h"
