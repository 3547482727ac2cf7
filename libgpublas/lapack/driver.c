#include "lapack/driver.h"

#include <string.h>

#define ONLY_LEVEL3(...)
#define ONLY_BATCH(...)
#define ONLY_DOT(...)
#define ONLY_COPY(...)
#define ONLY_LAPACK(...) __VA_ARGS__

#define ROUTINE(name, types, family, file, ...) ONLY_##family(extern const struct driver file##_driver;)
#include "call/routines.def"

const struct driver *driver_of(const struct routine *routine) {
    static const struct driver *const drivers[ROUTINE_IDS] = {
#define ROUTINE(name, types, family, file, ...) ONLY_##family([ROUTINE_##name] = &file##_driver, )
#include "call/routines.def"
    };
    return drivers[routine_id(routine)];
}

struct work work_of(const struct call *call, struct cost cost) {
    double size = (double)type_size(call->type);
    return (struct work){call->type,
                         cost.flops * (gpublas_type_is_complex(call->type) ? 4 : 1),
                         cost.elements_in * size,
                         cost.elements_out * size,
                         .matrices = 1,
                         cost.host_efficiency,
                         cost.device_efficiency,
                         cost.serial_seconds};
}

bool letter_is(const struct call *call, enum argument argument, const char *letters) {
    return call->at[argument] && call_letter(call, argument) && strchr(letters, call_letter(call, argument));
}

/* A matrix's leading dimension follows it in every argument list. A vector has none. */
static int64_t leading_dimension(const struct call *call, enum argument matrix, int64_t rows) {
    const enum argument *argument = form_find(routine_form(call->routine, call->type), matrix);
    return strncmp(arguments[argument[1]].name, "ld", 2) == 0 ? call_integer(call, argument[1]) : rows;
}

bool has_matrix(const struct call *call, enum argument matrix, double rows, double columns) {
    return rows >= 1 && columns >= 1 && max_real(rows, columns) <= INT32_MAX &&
           (double)leading_dimension(call, matrix, (int64_t)rows) >= rows;
}

struct view host_matrix(const struct call *call, enum argument matrix, int64_t rows, int64_t columns) {
    return view_dense(
        (gpublas_matrix){.memory = call->at[matrix], .ld = leading_dimension(call, matrix, rows)}, rows,
        columns);
}

struct view host_hermitian(const struct call *call, enum argument matrix) {
    struct view view = host_matrix(call, matrix, call_integer(call, ARG_n), call_integer(call, ARG_n));
    view.shape = HERMITIAN;
    view.lower = call_letter(call, ARG_uplo) == 'L';
    return view;
}

void mark_destroyed(const struct call *call) {
    scalar first = element_load(call->type, call->at[ARG_a]);
    element_store(call->type, call->at[ARG_a], first == 0 ? 1 : -first);
}

double load_real(const struct call *call, enum argument argument) {
    return __real__ element_load(type_real(call->type), call->at[argument]);
}

void store_reals(const struct call *call, enum argument argument, const double *values, int64_t count) {
    gpublas_type type = type_real(call->type);
    for (int64_t i = 0; i < count; i++)
        element_store(type, (char *)call->at[argument] + i * type_size(type), values[i]);
}
