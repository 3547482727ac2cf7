/* For one element type: the functions that a call which is not small jumps to, whatever its spelling. */

#define ARGUMENT(name, kind) typedef PASSED_##kind TYPED(passed_##name);
#include "call/arguments.def"

#define DECLARE_FORTRAN(name, letters, size, ...)                                                            \
    __attribute__((visibility("hidden")))                                                                    \
    result_register TYPED(name##_from_fortran)(FORTRAN_PARAMETERS(letters, __VA_ARGS__));
#define DECLARE_CBLAS(name, size, ...)                                                                       \
    __attribute__((visibility("hidden")))                                                                    \
    result_register TYPED(name##_from_cblas)(EACH(CBLAS_PARAMETER, __VA_ARGS__));

#define ROUTINE(name, types, family, implementation, interfaces, ...)                                        \
    IN_##types(WITH_##interfaces(DECLARE_FORTRAN, DECLARE_CBLAS, name, __VA_ARGS__))
#include "call/routines.def"
