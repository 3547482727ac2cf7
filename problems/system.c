#include "system.h"

#include "equation.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gpublas_type type_code(char type) {
    static const char letters[] = "sdcz";
    return (gpublas_type)(strchr(letters, type) - letters);
}

static const struct form *form_of(const struct system *system) {
    return routine_form(system->routine, type_code(system->type));
}

static const struct equation *equation_of(const struct system *system) {
    static const struct equation *const topics[] = {linear_equations, orthogonal_equations,
                                                    spectral_equations};
    char name[32];
    snprintf(name, sizeof name, " %s ", system->routine->name);
    for (int i = 0; i < COUNT_OF(topics); i++)
        for (const struct equation *equation = topics[i]; equation->routines; equation++)
            if (strstr(equation->routines, name))
                return equation;
    errx(EXIT_FAILURE, "%s has no equation to check it by", system->routine->name);
}

bool system_next_kind(const struct routine **routine, char *type) {
    do {
        *routine = !*routine ? routines : *routine + (*type == 'z');
        *type = "sdczs"[*type ? type_code(*type) + 1 : 0];
    } while (*routine < routines + ROUTINE_IDS &&
             ((*routine)->family != FAMILY_LAPACK || !routine_exists(*routine, type_code(*type))));
    return *routine < routines + ROUTINE_IDS;
}

const char *system_name(const struct system *system) {
    static _Thread_local struct routine_name name;
    name = routine_name(system->routine, type_code(system->type));
    return name.text;
}

bool system_takes(const struct system *system, enum argument argument) {
    return *form_find(form_of(system), argument);
}

const char *system_letters(const struct system *system, enum argument argument) {
    static const char *const usual[ARGUMENTS] = {
        [ARG_uplo] = "LU", [ARG_trans] = "NTC", [ARG_diag] = "NU", [ARG_jobz] = "VVN"};
    const char *own = equation_of(system)->letters[argument];
    return own ? own : usual[argument];
}

char system_triangle(const struct system *system) {
    return (char)system->value[ARG_uplo];
}

struct system system_plain(const struct routine *routine, char type, int64_t order) {
    struct system system = {routine, type, .scale = 1, .asks_for_workspace = true};
    for (const enum argument *argument = form_of(&system)->arguments; *argument; argument++)
        if (arguments[*argument].kind == KIND_LETTER)
            system.value[*argument] = (unsigned char)*system_letters(&system, *argument);
    system.value[ARG_m] = system.value[ARG_n] = system.value[ARG_k] = system.value[ARG_nrhs] =
        system.value[ARG_iu] = order;
    system.value[ARG_itype] = system.value[ARG_il] = 1;
    return system;
}

struct system system_random(const struct routine *routine, char type, int64_t smallest, int64_t largest) {
    int64_t n = random_between(smallest, largest);
    struct system system = system_plain(routine, type, n);
    for (const enum argument *argument = form_of(&system)->arguments; *argument; argument++)
        if (arguments[*argument].kind == KIND_LETTER)
            system.value[*argument] = (unsigned char)random_letter(system_letters(&system, *argument));
    system.value[ARG_m] = random_between(system_takes(&system, ARG_k) ? n : smallest, largest);
    system.value[ARG_k] = random_between(0, 1) ? n : random_between(1, n);
    system.value[ARG_nrhs] = random_between(1, random_between(0, 1) ? 3 : largest);
    system.value[ARG_itype] = random_between(1, 3);
    system.value[ARG_il] = random_between(1, n);
    system.value[ARG_iu] = random_between(system.value[ARG_il], n);
    system.padding = random_between(0, 1) ? random_between(1, 9) : 0;
    system.asks_for_workspace = false;
    return system;
}

static char integer_type(const struct system *system) {
    return has_wide_integers(system->spelling) ? 'd' : 's';
}

int64_t system_integer(const struct system *system, enum argument array, int64_t index) {
    const struct matrix *integers = &system->array[array];
    return integers->type == 'd' ? ((int64_t *)integers->data)[index] : ((int32_t *)integers->data)[index];
}

const struct matrix *give_matrix(struct system *system, enum argument argument, int64_t rows,
                                 int64_t columns) {
    const enum argument *place = form_find(form_of(system), argument);
    system->array[argument] = matrix_create(system->type, false, rows, columns, system->padding, 1);
    if (*place)
        system->value[place[1]] = system->array[argument].ld;
    return &system->array[argument];
}

const struct matrix *give_vector(struct system *system, enum argument argument, char type, int64_t length) {
    matrix_destroy(&system->array[argument]);
    system->array[argument] =
        matrix_create((char)(type == INTEGERS ? integer_type(system) : type), false, length, 1, 0, 1);
    return &system->array[argument];
}

void system_call(const struct system *system) {
    int64_t values[ARGUMENTS];
    void *at[ARGUMENTS];
    for (const enum argument *argument = form_of(system)->arguments; *argument; argument++) {
        values[*argument] = as_passed(system->value[*argument], has_wide_integers(system->spelling));
        at[*argument] = arguments[*argument].kind == KIND_ARRAY ? (void *)system->array[*argument].data
                                                                : &values[*argument];
    }
    form_of(system)->call_fortran(system->function, at);
}

enum { WORKSPACE_KINDS = 3 };

/* The length of a workspace is kept with the integers even where the routine does not take it. */
static void give_workspaces(struct system *system) {
    const char types[WORKSPACE_KINDS] = {system->type, real_type_of(system->type), INTEGERS};
    for (int i = 0; i < WORKSPACE_KINDS; i++)
        if (system_takes(system, ARG_work + i))
            matrix_allow_overread(
                give_vector(system, ARG_work + i, types[i], llabs(system->value[ARG_lwork + i])));
}

static void ask_for_lengths(struct system *system) {
    for (int i = 0; i < WORKSPACE_KINDS; i++)
        if (system_takes(system, ARG_lwork + i) || !system->value[ARG_lwork + i])
            system->value[ARG_lwork + i] = -1;
    give_workspaces(system);
    system_call(system);
    for (int i = 0; i < WORKSPACE_KINDS; i++)
        if (system->value[ARG_lwork + i] == -1 && system_takes(system, ARG_work + i))
            system->value[ARG_lwork + i] =
                ARG_work + i == ARG_iwork
                    ? system_integer(system, ARG_iwork, 0)
                    : (int64_t)(creall(matrix_get(&system->array[ARG_work + i], 0, 0, 0)) *
                                (1 + epsilon_of_type(system->type)));
}

/* Returns whether the library has the routine. */
static bool make_callable(struct system *system) {
    system->function = look_up_function(system_name(system), FORTRAN, system->spelling);
    give_vector(system, ARG_info, INTEGERS, 1);
    if (system->function && system_takes(system, ARG_lwork) &&
        (system->asks_for_workspace || !system->value[ARG_lwork]))
        ask_for_lengths(system);
    give_workspaces(system);
    for (enum argument argument = 0; argument < ARGUMENTS; argument++)
        if (system->array[argument].data)
            matrix_allow_overread(&system->array[argument]);
    return system->function;
}

void factor_with(struct system *system, const struct routine *routine, int64_t columns) {
    struct system first = *system;
    first.routine = routine;
    first.value[ARG_n] = columns;
    first.asks_for_workspace = true;
    if (make_callable(&first))
        system_call(&first);
    matrix_destroy(&first.array[ARG_info]);
    matrix_destroy(&first.array[ARG_work]);
}

static bool is_workspace(enum argument argument) {
    return argument >= ARG_work && argument < ARG_work + WORKSPACE_KINDS;
}

static void widen_or_narrow(struct matrix *integers, char type) {
    if (!integers->data || integers->type == type)
        return;
    struct matrix old = *integers;
    *integers = matrix_create(type, false, old.rows, 1, 0, 1);
    for (int64_t i = 0; i < old.rows; i++)
        memcpy(matrix_at(integers, 0, i, 0), &(int64_t){*(int32_t *)matrix_at(&old, 0, i, 0)},
               size_of_type(type));
    matrix_destroy(&old);
}

void system_respell(struct system *system, enum naming spelling) {
    static const enum argument integers[] = {ARG_ipiv, ARG_found, ARG_isuppz, ARG_rank,
                                             ARG_ilo,  ARG_ihi,   ARG_iwork,  ARG_info};
    system->spelling = spelling;
    system->function = find_function(system_name(system), FORTRAN, spelling);
    for (int i = 0; i < COUNT_OF(integers); i++) {
        widen_or_narrow(&system->array[integers[i]], integer_type(system));
        widen_or_narrow(&system->old[integers[i]], integer_type(system));
    }
}

bool system_fill(struct system *system) {
    if (!system_takes(system, ARG_m))
        system->value[ARG_m] = system->value[ARG_n];
    equation_of(system)->prepare(system);
    bool exists = make_callable(system);
    for (enum argument argument = 0; argument < ARGUMENTS; argument++)
        if (!is_workspace(argument))
            system->old[argument] = matrix_copy(&system->array[argument]);
    return exists;
}

static void assign_all(const struct matrix *to, const struct matrix *from) {
    for (enum argument argument = 0; argument < ARGUMENTS; argument++)
        if (to[argument].data && from[argument].data)
            matrix_assign(&to[argument], &from[argument]);
}

void system_remember(const struct system *system) {
    assign_all(system->old, system->array);
}

void system_restore(const struct system *system) {
    assign_all(system->array, system->old);
}

static const char *describe(const struct system *system, const char *what) {
    static _Thread_local char text[512];
    int length = snprintf(text, sizeof text, "%s spelling=%d flavour=%d scale=%g", system_name(system),
                          system->spelling, system->flavour, system->scale);
    for (const enum argument *argument = form_of(system)->arguments; *argument; argument++)
        if (arguments[*argument].kind != KIND_ARRAY)
            length += snprintf(text + length, sizeof text - length,
                               arguments[*argument].kind == KIND_LETTER ? " %s=%c" : " %s=%d",
                               arguments[*argument].name, (int)system->value[*argument]);
    snprintf(text + length, sizeof text - length, " info=%d: %s", (int)system_integer(system, ARG_info, 0),
             what);
    return text;
}

const char *system_fault(const struct system *system) {
    struct check check = check_begin(system);
    demand(&check, system_integer(system, ARG_info, 0) == 0, "info is not 0");
    for (enum argument argument = 0; argument < ARGUMENTS; argument++)
        if (system->old[argument].data)
            demand(&check, matrix_same_outside(&system->array[argument], &system->old[argument], 0),
                   "wrote between columns");
    if (!check.fault)
        equation_of(system)->check(&check);
    check_end(&check);
    return check.fault ? describe(system, check.fault) : NULL;
}

struct system system_copy(const struct system *system) {
    struct system copy = *system;
    copy.original = matrix_copy(&system->original);
    for (enum argument argument = 0; argument < ARGUMENTS; argument++) {
        copy.array[argument] = matrix_copy(&system->array[argument]);
        copy.old[argument] = matrix_copy(&system->old[argument]);
        if (copy.array[argument].data)
            matrix_allow_overread(&copy.array[argument]);
    }
    return copy;
}

void system_destroy(struct system *system) {
    matrix_destroy(&system->original);
    for (enum argument argument = 0; argument < ARGUMENTS; argument++) {
        matrix_destroy(&system->array[argument]);
        matrix_destroy(&system->old[argument]);
    }
}
