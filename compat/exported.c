/* The exported entry points, in each spelling of host/spelling.c. */
#include "entry.h"

#define LINKAGE __attribute__((visibility("default")))
#define FORTRAN_NAME(name) JOIN(JOIN(PREFIX, name), FORTRAN_SUFFIX)
#define CBLAS_NAME(name) JOIN(JOIN(PREFIX, cblas_), JOIN(name, CBLAS_SUFFIX))

#define SET SPELLING_PLAIN
#define PREFIX
#define FORTRAN_SUFFIX _
#define CBLAS_SUFFIX
#include "entry_set.h"

#define SET SPELLING_OPENBLAS_64
#define PREFIX
#define FORTRAN_SUFFIX _64_
#define CBLAS_SUFFIX 64_
#include "entry_set.h"

#define SET SPELLING_MKL_64
#define PREFIX
#define FORTRAN_SUFFIX _64
#define CBLAS_SUFFIX _64
#include "entry_set.h"

#define SET SPELLING_SCIPY
#define PREFIX scipy_
#define FORTRAN_SUFFIX _
#define CBLAS_SUFFIX
#include "entry_set.h"

#define SET SPELLING_SCIPY_64
#define PREFIX scipy_
#define FORTRAN_SUFFIX _64_
#define CBLAS_SUFFIX 64_
#include "entry_set.h"
