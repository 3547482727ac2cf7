/* One element type's part of spare_entry_points. */

#define ROUTINE(name, types, family, implementation, interfaces, ...)                                        \
    IN_##types(WITH_##interfaces(FORTRAN_ADDRESSES, CBLAS_ADDRESSES, name, __VA_ARGS__))
#include "call/routines.def"
