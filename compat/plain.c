/* cblas_dgemm and dgemm_, with the integers of the program's own library. */
#define PREFIX
#define SUFFIX
#include "spelling.h"
