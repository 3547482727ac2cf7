/* Hands the parameters of a call that is not small to `dispatch`, with a way to pass them on to the host. */
#include "entry.h"

#define GIVEN(name) [ARG_##name] = (name)
#define ADDRESS_OF(name) [ARG_##name] = &(name) /* NOLINT(bugprone-macro-parentheses): a designator */
#define VALUE_OF(name) *(TYPED(passed_##name) *)passed[ARG_##name]

#define FORTRAN_ARRIVAL(name, letters, size, ...)                                                            \
    result_register TYPED(name##_from_fortran)(FORTRAN_PARAMETERS(letters, __VA_ARGS__)) {                   \
        return dispatch((void *[ARGUMENTS]){EACH(GIVEN, __VA_ARGS__)},                                       \
                        routine_form(&routines[ROUTINE_##name], TYPE)->call_fortran);                        \
    }

#define CBLAS_ARRIVAL(name, size, ...)                                                                       \
    static result_register TYPED(name##_to_cblas)(void *function, void *const passed[ARGUMENTS]) {           \
        return ((__typeof__(TYPED(name##_from_cblas)) *)function)(EACH(VALUE_OF, __VA_ARGS__));              \
    }                                                                                                        \
    result_register TYPED(name##_from_cblas)(EACH(CBLAS_PARAMETER, __VA_ARGS__)) {                           \
        return dispatch((void *[ARGUMENTS]){EACH(ADDRESS_OF, __VA_ARGS__)}, TYPED(name##_to_cblas));         \
    }

#define TEMPLATE "arrivals.inc"
#include "call/each_type.h"
