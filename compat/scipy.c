/* scipy_cblas_dgemm and scipy_dgemm_, with 32-bit integers: SciPy wheels. */
#define PREFIX scipy_
#define SUFFIX
#include "spelling.h"
