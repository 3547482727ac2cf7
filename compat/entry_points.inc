/* One element type's entry points in one set. The includer defines SET, LINKAGE, FORTRAN_NAME and CBLAS_NAME.
 */

#define PASSED_ON(name) name
#define LENGTH_PASSED_ON(number) length_##number
#define NEXT(name, is_cblas, size, large)                                                                    \
    ((__typeof__(large) *)next_function(&entries[SET][ROUTINE_##name][TYPE][is_cblas], size,                 \
                                        &small_limits[ROUTINE_##name][TYPE], large))

#define FORTRAN_ENTRY(name, letters, size, ...)                                                              \
    LINKAGE result_register FORTRAN_NAME(TYPED(name))(FORTRAN_PARAMETERS(letters, __VA_ARGS__)) {            \
        return NEXT(name, false, size,                                                                       \
                    TYPED(name##_from_fortran))(__VA_ARGS__ LENGTHS_##letters(LENGTH_PASSED_ON));            \
    }

#define CBLAS_ENTRY(name, size, ...)                                                                         \
    LINKAGE result_register CBLAS_NAME(TYPED(name))(EACH(CBLAS_PARAMETER, __VA_ARGS__)) {                    \
        return NEXT(name, true, size, TYPED(name##_from_cblas))(__VA_ARGS__);                                \
    }

#define ROUTINE(name, types, family, implementation, interfaces, ...)                                        \
    IN_##types(WITH_##interfaces(FORTRAN_ENTRY, CBLAS_ENTRY, name, __VA_ARGS__))
#include "call/routines.def"
