#include "call/routine.h"

#include "base/util.h"
#include "call/element.h"
#include "call/rows.h"

#include <string.h>

const struct argument_row arguments[ARGUMENTS] = {
#define ARGUMENT(name, kind) [ARG_##name] = {#name, KIND_##kind},
#include "call/arguments.def"
};

enum {
#define ARGUMENT(name, kind) IS_LETTER_##name = KIND_##kind == KIND_LETTER,
#include "call/arguments.def"
};

#define IDENTIFIER(name) ARG_##name
#define LETTER_MARK(name) name[IS_LETTER_##name] /* NOLINT(bugprone-macro-parentheses): a declarator */
#define ADDRESS_TYPE(name) void *
#define ADDRESS(name) at[ARG_##name]
#define LENGTH_TYPE(number) size_t
#define LENGTH(number) 1

#define IS_COMPLEX 0
#define FORM(name) real_##name
#include "call/forms.inc"

#define IS_COMPLEX 1
#define FORM(name) complex_##name
#include "call/forms.inc"

#define FORMS_REAL(name) [false] = {real_##name##_arguments, real_call_##name}
#define FORMS_COMPLEX(name) [true] = {complex_##name##_arguments, complex_call_##name}
#define FORMS_ALL(name) FORMS_REAL(name), FORMS_COMPLEX(name)

#define OPERATION_OF_LEVEL3(name) GPUBLAS_##name
#define OPERATION_OF_BATCH OPERATION_OF_LEVEL3
#define OPERATION_OF_DOT OPERATION_OF_LEVEL3
#define OPERATION_OF_COPY OPERATION_OF_LAPACK
#define OPERATION_OF_LAPACK(name) GPUBLAS_ROUTINES

const struct routine routines[ROUTINE_IDS] = {
#define ROUTINE(name, types, family, implementation, ...)                                                    \
    {#name, FAMILY_##family, OPERATION_OF_##family(implementation), {FORMS_##types(name)}},
#include "call/routines.def"
};

const enum argument *form_find(const struct form *form, enum argument argument) {
    const enum argument *found = form->arguments;
    while (*found && *found != argument)
        found++;
    return found;
}

bool routine_takes(const struct routine *routine, enum argument argument) {
    return *form_find(&routine->forms[!routine->forms[false].arguments], argument);
}

const struct routine *routine_for(gpublas_routine operation, gpublas_type type) {
    const struct routine *routine = routines;
    while (routine->operation != operation || !routine_exists(routine, type))
        routine++;
    return routine;
}

const struct routine *routine_named(const char *name, size_t length, gpublas_type *type) {
    for (*type = 0; *type < GPUBLAS_TYPES && length > 1; ++*type)
        for (int id = 0; *name == type_letter(*type) && id < ROUTINE_IDS; id++)
            if (*routines[id].name == name[1] && strncmp(routines[id].name, name + 1, length - 1) == 0 &&
                !routines[id].name[length - 1] && routine_exists(&routines[id], *type))
                return &routines[id];
    return NULL;
}

struct routine_name routine_name(const struct routine *routine, gpublas_type type) {
    struct routine_name name = {{type_letter(type)}};
    strncpy(name.text + 1, routine->name, sizeof name.text - 2);
    return name;
}
