/* Defines what arrivals.h declares, for one element type. */

#define ROUTINE(name, types, family, implementation, interfaces, ...)                                        \
    IN_##types(WITH_##interfaces(FORTRAN_ARRIVAL, CBLAS_ARRIVAL, name, __VA_ARGS__))
#include "call/routines.def"
