#include "system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* j job, u uplo, t trans, r right sides; A and B with their leading dimensions; p pivots read and P written;
 * v the vector; W, R and I the workspaces with their lengths. Info follows them all. */
static const struct {
    const char *name[2], *order[2]; /* real, and complex if that differs */
} solvers[SOLVERS] = {[GETRF] = {{"getrf"}, {"mnAP"}},
                      [GETRS] = {{"getrs"}, {"tnrApB"}},
                      [GESV] = {{"gesv"}, {"nrAPB"}},
                      [GETRI] = {{"getri"}, {"nApW"}},
                      [POTRF] = {{"potrf"}, {"unA"}},
                      [POTRS] = {{"potrs"}, {"unrAB"}},
                      [POSV] = {{"posv"}, {"unrAB"}},
                      [GEQRF] = {{"geqrf"}, {"mnAvW"}},
                      [ORGQR] = {{"orgqr", "ungqr"}, {"mnkAvW"}},
                      [SYEVD] = {{"syevd", "heevd"}, {"junAvWI", "junAvWRI"}}};

static const char *for_type(const char *const choices[2], char type) {
    return is_complex_type(type) && choices[1] ? choices[1] : choices[0];
}

const char *system_name(const struct system *system) {
    static _Thread_local char name[16];
    snprintf(name, sizeof name, "%c%s", system->type, for_type(solvers[system->solver].name, system->type));
    return name;
}

static bool takes(const struct system *system, char code) {
    return strchr(for_type(solvers[system->solver].order, system->type), code);
}

char system_triangle(const struct system *system) {
    return (char)(takes(system, 'u') ? system->uplo : 0);
}

struct system system_random(enum solver solver, char type, int64_t smallest, int64_t largest) {
    struct system system = {.solver = solver, .type = type};
    system.uplo = random_letter("UL");
    system.trans = random_letter("NTC");
    system.job = random_letter("NVV");
    system.n = random_between(smallest, largest);
    system.m = random_between(solver == ORGQR ? system.n : smallest, largest);
    system.k = random_between(0, 1) ? system.n : random_between(1, system.n);
    system.right_sides = random_between(1, random_between(0, 1) ? 3 : largest);
    system.padding = random_between(0, 1) ? random_between(1, 9) : 0;
    return system;
}

static char real_type(char type) {
    return (char)(type == 'c' ? 's' : type == 'z' ? 'd' : type);
}

static struct matrix column(char type, int64_t length) {
    struct matrix matrix = matrix_create(type, false, length, 1, 0, 1);
    matrix_allow_overread(&matrix);
    return matrix;
}

/* A heavy element in each column bounds the condition number. Off the diagonal, it forces row exchanges. */
static void fill_original(struct system *system) {
    const struct matrix *a = &system->original;
    char triangle = system_triangle(system);
    int64_t shift = triangle ? 0 : random_between(0, a->rows - 1);
    matrix_randomise(a, triangle, 1);
    for (int64_t j = 0; j < a->columns; j++)
        matrix_set(a, 0, (j + shift) % a->rows, j, 4 * sqrt((double)a->rows) + 2 + random_real());
}

static void factor_on_host(struct system *system, const char *backend) {
    struct system first = *system;
    first.solver = system->solver == POTRS ? POTRF : system->solver == ORGQR ? GEQRF : GETRF;
    first.n = system->solver == ORGQR ? system->k : system->n;
    system_call_on_host(&first, backend);
    assert_int_equal(first.info, 0);
}

void system_fill(struct system *system, const char *backend) {
    enum solver solver = system->solver;
    if (!takes(system, 'm'))
        system->m = system->n;
    int64_t shorter = system->m < system->n ? system->m : system->n;
    system->original = matrix_create(system->type, false, system->m, system->n, system->padding, 1);
    system->b = matrix_create(system->type, false, system->n, takes(system, 'B') ? system->right_sides : 0,
                              system->padding, 1);
    system->vector = solver == SYEVD ? column(real_type(system->type), system->n)
                                     : column(system->type, solver == ORGQR ? system->k : shorter);
    system->pivots = calloc(shorter + 1, sizeof *system->pivots);
    fill_original(system);
    matrix_randomise(&system->b, 0, 1);
    system->a = matrix_copy(&system->original);
    if (takes(system, 'p') || solver == POTRS || solver == ORGQR)
        factor_on_host(system, backend);
    system->old_a = matrix_copy(&system->a);
    system->old_b = matrix_copy(&system->b);
    matrix_set_writable(&system->a, solver != GETRS && solver != POTRS);
    assert_int_equal(gpublas_set_backend(backend), 0);
    gpublas_reset_counters();
}

enum { MOST_WORDS = 16, WORKSPACES = 3 };

/* Arrays of integers are matrices of floats of the same size, for the sake of their guard pages. */
struct arguments {
    void *words[MOST_WORDS];
    int64_t integers[MOST_WORDS];
    int count;
    bool wide;
    struct matrix pivots, info, workspaces[WORKSPACES];
    int64_t lengths[WORKSPACES];
};

static int64_t integer_at(const struct matrix *integers, int64_t i) {
    return integers->type == 'd' ? ((int64_t *)integers->data)[i] : ((int32_t *)integers->data)[i];
}

static void add_integer(struct arguments *arguments, int64_t value) {
    arguments->integers[arguments->count] = as_passed(value, arguments->wide);
    arguments->words[arguments->count] = &arguments->integers[arguments->count];
    arguments->count++;
}

static void add(struct arguments *arguments, struct system *s, char code) {
    const char *letter = strchr("jut", code), *workspace = strchr("WRI", code);
    if (letter)
        arguments->words[arguments->count++] = code == 'j' ? &s->job : code == 'u' ? &s->uplo : &s->trans;
    else if (workspace) {
        int which = code == 'W' ? 0 : code == 'R' ? 1 : 2;
        arguments->words[arguments->count++] = arguments->workspaces[which].data;
        add_integer(arguments, arguments->lengths[which]);
    } else if (code == 'A' || code == 'B') {
        arguments->words[arguments->count++] = code == 'A' ? s->a.data : s->b.data;
        add_integer(arguments, code == 'A' ? s->a.ld : s->b.ld);
    } else if (strchr("pPv", code))
        arguments->words[arguments->count++] = code == 'v' ? s->vector.data : arguments->pivots.data;
    else
        add_integer(arguments, code == 'm' ? s->m : code == 'n' ? s->n : code == 'k' ? s->k : s->right_sides);
}

/* Replaces the lengths with those that the routine leaves in the workspaces. */
static void call_with_lengths(struct system *system, struct arguments *arguments) {
    const char types[WORKSPACES] = {system->type, real_type(system->type), arguments->info.type};
    for (int i = 0; i < WORKSPACES; i++)
        arguments->workspaces[i] = column(types[i], llabs(arguments->lengths[i]));
    arguments->count = 0;
    for (const char *code = for_type(solvers[system->solver].order, system->type); *code; code++)
        add(arguments, system, *code);
    arguments->words[arguments->count++] = arguments->info.data;
    while (arguments->count < MOST_WORDS)
        arguments->words[arguments->count++] = (void *)1;
    void **w = arguments->words;
    void (*function)() = find_function(system_name(system), FORTRAN, system->spelling);
    function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14]);
    system->info = integer_at(&arguments->info, 0);
    for (int i = 0; i < WORKSPACES; i++) {
        struct matrix *workspace = &arguments->workspaces[i];
        if (takes(system, "WRI"[i]) && system->info == 0) {
            long double left = i == 2 ? integer_at(workspace, 0) : creall(matrix_get(workspace, 0, 0, 0));
            assert_true(left >= 1);
            arguments->lengths[i] = (int64_t)left;
        }
        matrix_destroy(workspace);
    }
}

static void choose_least_lengths(const struct system *system, int64_t lengths[WORKSPACES]) {
    int64_t n = system->n;
    bool vectors = system->job == 'V';
    lengths[0] = system->solver != SYEVD         ? n
                 : is_complex_type(system->type) ? (vectors ? 2 * n + n * n : n + 1)
                                                 : (vectors ? 1 + 6 * n + 2 * n * n : 2 * n + 1);
    lengths[1] = system->solver == SYEVD && vectors ? 1 + 5 * n + 2 * n * n : n;
    lengths[2] = vectors ? 3 + 5 * n : 1;
}

void system_call(struct system *system) {
    struct arguments arguments = {.wide = has_wide_integers(system->spelling), .lengths = {-1, -1, -1}};
    int64_t pivots = system->m < system->n ? system->m : system->n;
    matrix_allow_overread(&system->a);
    matrix_allow_overread(&system->b);
    matrix_allow_overread(&system->vector);
    arguments.info = column(arguments.wide ? 'd' : 's', 1);
    arguments.pivots = column(arguments.info.type, pivots);
    for (int64_t i = 0; takes(system, 'p') && i < pivots; i++)
        memcpy(matrix_at(&arguments.pivots, 0, i, 0), &system->pivots[i], arguments.wide ? 8 : 4);
    matrix_set_writable(&arguments.pivots, takes(system, 'P'));
    if (system->asks_for_workspace && takes(system, 'W'))
        call_with_lengths(system, &arguments);
    else
        choose_least_lengths(system, arguments.lengths);
    call_with_lengths(system, &arguments);
    for (int64_t i = 0; takes(system, 'P') && i < pivots; i++)
        system->pivots[i] = integer_at(&arguments.pivots, i);
    matrix_destroy(&arguments.info);
    matrix_destroy(&arguments.pivots);
}

void system_call_on_host(struct system *system, const char *backend) {
    enum spelling spelling = system->spelling;
    assert_int_equal(gpublas_set_backend("host"), 0);
    system->spelling = PLAIN;
    system_call(system);
    system->spelling = spelling;
    assert_int_equal(gpublas_set_backend(backend), 0);
}

gpublas_counter system_counter(const struct system *system) {
    gpublas_counter counters[256], found = {0};
    size_t count = gpublas_read_counters(counters, COUNT_OF(counters));
    for (size_t i = 0; i < count && i < COUNT_OF(counters); i++)
        if (strcmp(counters[i].routine, system_name(system)) == 0) {
            assert_null(found.routine);
            found = counters[i];
        }
    assert_int_equal(found.count, 1);
    return found;
}

static void for_each_matrix(struct system *s, void (*change)(struct matrix *matrix)) {
    struct matrix *matrices[] = {&s->original, &s->a, &s->b, &s->vector, &s->old_a, &s->old_b};
    for (int i = 0; i < COUNT_OF(matrices); i++)
        change(matrices[i]);
}

static void replace_with_copy(struct matrix *matrix) {
    *matrix = matrix_copy(matrix);
}

struct system system_copy(const struct system *system) {
    struct system copy = *system;
    for_each_matrix(&copy, replace_with_copy);
    size_t bytes = (system->m < system->n ? system->m : system->n) * sizeof *copy.pivots;
    copy.pivots = memcpy(malloc(bytes + 1), system->pivots, bytes);
    return copy;
}

void system_destroy(struct system *system) {
    for_each_matrix(system, matrix_destroy);
    free(system->pivots);
}
