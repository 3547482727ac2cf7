/* Each routine's argument list and Fortran forwarder, for the domain that IS_COMPLEX and FORM name. */

#define ROUTINE(name, types, family, implementation, interfaces, letters, size, ...)                         \
    IN_##types(                                                                                              \
        static const enum argument FORM(name##_arguments)[] = {EACH(IDENTIFIER, __VA_ARGS__), ARG_END};      \
        _Static_assert(sizeof(struct { char none, EACH(LETTER_MARK, __VA_ARGS__); }) == 1 + (letters),       \
                       "the row of " #name " miscounts its letters");                                        \
        static result_register FORM(call_##name)(void *function, void *const at[ARGUMENTS]) {                \
            result_register (*typed)(EACH(ADDRESS_TYPE, __VA_ARGS__) LENGTHS_##letters(LENGTH_TYPE)) =       \
                function;                                                                                    \
            return typed(EACH(ADDRESS, __VA_ARGS__) LENGTHS_##letters(LENGTH));                              \
        })
#include "call/routines.def"

#undef IS_COMPLEX
#undef FORM
