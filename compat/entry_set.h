/* Defines one set of entry points, in all types, and clears the way for the next. */
#define TEMPLATE "entry_points.inc"
#include "call/each_type.h"

#undef SET
#undef PREFIX
#undef FORTRAN_SUFFIX
#undef CBLAS_SUFFIX
