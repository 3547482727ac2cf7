/* The hidden sets of entry points, and a table of their addresses. */
#include "entry.h"

#define LINKAGE static
#define FORTRAN_NAME(name) JOIN(JOIN(PREFIX, fortran_), name)
#define CBLAS_NAME(name) JOIN(JOIN(PREFIX, cblas_), name)

#define SET SPELLINGS
#define PREFIX first_
#include "entry_set.h"

#define SET (SPELLINGS + 1)
#define PREFIX second_
#include "entry_set.h"

#define SET (SPELLINGS + 2)
#define PREFIX third_
#include "entry_set.h"

#define SET (SPELLINGS + 3)
#define PREFIX fourth_
#include "entry_set.h"

#define IN_EACH_SET(id, is_cblas, name)                                                                      \
    [0][TYPE][id][is_cblas] = JOIN(first_, name), [1][TYPE][id][is_cblas] = JOIN(second_, name),             \
    [2][TYPE][id][is_cblas] = JOIN(third_, name), [3][TYPE][id][is_cblas] = JOIN(fourth_, name),
#define FORTRAN_ADDRESSES(name, ...) IN_EACH_SET(ROUTINE_##name, false, JOIN(fortran_, TYPED(name)))
#define CBLAS_ADDRESSES(name, ...) IN_EACH_SET(ROUTINE_##name, true, JOIN(cblas_, TYPED(name)))

void *const spare_entry_points[SPARE_SETS][GPUBLAS_TYPES][ROUTINE_IDS][2] = {
#define TEMPLATE "spare_addresses.inc"
#include "call/each_type.h"
};
