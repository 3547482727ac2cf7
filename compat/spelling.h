/* Defines every entry point with the PREFIX and SUFFIX of the including file. */
#include "entry.h"

#define QUOTE_EXPANDED(text) #text
#define QUOTE(text) QUOTE_EXPANDED(text)

#define CBLAS(name) JOIN(JOIN(PREFIX, cblas_), JOIN(TYPED(name), SUFFIX))
#define FORTRAN(name) JOIN(JOIN(PREFIX, TYPED(name)), JOIN(_, SUFFIX))

static const struct spelling spelling = {QUOTE(PREFIX), QUOTE(SUFFIX)};

/* Fortran's arguments, and the hidden length that follows them for each letter. C callers leave the lengths
 * out; whatever is in their place is passed on as it is. */
typedef const char *letter;
typedef const uint32_t *integer;
typedef size_t length;

#define TEMPLATE "cblas.inc"
#include "call/each_type.h"
#define TEMPLATE "fortran.inc"
#include "call/each_type.h"
#define TEMPLATE "lapack.inc"
#include "call/each_type.h"
