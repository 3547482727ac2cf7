/* Calls a problem's routine in its spelling. */
#include "problem.h"

#include "harness.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* s side, u uplo, t and T transposes, d diag; x alpha, y beta; A, B, C matrices with their leading
 * dimensions; 1, 2, 3 their strides; g the group count, z the batch size. */
static const char *const orders[ROUTINES] = {[GEMM] = "tTmnkxAByC",
                                             [SYMM] = "sumnxAByC",
                                             [HEMM] = "sumnxAByC",
                                             [SYRK] = "utnkxAyC",
                                             [HERK] = "utnkxAyC",
                                             [SYR2K] = "utnkxAByC",
                                             [HER2K] = "utnkxAByC",
                                             [TRMM] = "sutdmnxAC",
                                             [TRSM] = "sutdmnxAC",
                                             [GEMMT] = "utTnkxAByC",
                                             [GEMMTR] = "utTnkxAByC",
                                             [BATCH] = "tTmnkxAByCgz",
                                             [BATCH_STRIDED] = "tTmnkxA1B2yC3z"};

enum { MOST_WORDS = 20 };

struct arguments {
    const struct problem *problem;
    intptr_t words[MOST_WORDS];
    int count;
    /* Scalars passed by value go in registers of their own, wherever they stand in the list. */
    union {
        double twice;
        float single;
    } reals[2];
    int real_count;
    double complex storage[MOST_WORDS];
    void **lists[3];
};

void *find_function(const char *name, enum api api, enum spelling spelling) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s%s%s%s", spelling >= SCIPY ? "scipy_" : "",
             api == FORTRAN ? "" : "cblas_", name, api == FORTRAN ? "_" : "",
             spelling == SUFFIX_64 || spelling == SCIPY_64 ? "64_" : "");
    void *function = dlsym(RTLD_DEFAULT, symbol);
    if (!function)
        fail_msg("%s is not exported", symbol);
    return function;
}

static bool by_address(const struct problem *problem) {
    return problem->api == FORTRAN || problem->routine == BATCH;
}

static void *add_slot(struct arguments *arguments) {
    void *slot = &arguments->storage[arguments->count];
    arguments->words[arguments->count++] = (intptr_t)slot;
    return slot;
}

bool plain_names_are_wide;

bool has_wide_integers(enum spelling spelling) {
    return spelling == SUFFIX_64 || spelling == SCIPY_64 || (spelling == PLAIN && plain_names_are_wide);
}

int64_t as_passed(int64_t value, bool wide) {
    return wide ? value : (int64_t)(0x5a5a5a5a00000000 | (uint32_t)value);
}

static void add_integer(struct arguments *arguments, int64_t value, bool as_address) {
    value = as_passed(value, has_wide_integers(arguments->problem->spelling));
    if (as_address)
        memcpy(add_slot(arguments), &value, sizeof value);
    else
        arguments->words[arguments->count++] = value;
}

static void add_letter(struct arguments *arguments, char letter, const char *letters, int first_enum) {
    const struct problem *problem = arguments->problem;
    if (problem->api == FORTRAN)
        *(char *)add_slot(arguments) = (char)(problem->lower_case ? tolower(letter) : letter);
    else
        add_integer(arguments, strchr(letters, letter) ? first_enum + strchr(letters, letter) - letters : 0,
                    by_address(problem));
}

static void add_scalar(struct arguments *arguments, precise value, bool is_real) {
    char type = arguments->problem->type;
    if (is_real && is_complex_type(type))
        type = type == 'c' ? 's' : 'd';
    bool by_value = !by_address(arguments->problem) && !is_complex_type(type);
    store_value(type, by_value ? &arguments->reals[arguments->real_count++] : add_slot(arguments), value);
}

static const struct matrix *matrix_number(const struct problem *problem, int which) {
    return which == 0 ? &problem->a : which == 1 ? &problem->b : &problem->c;
}

static void add_matrix(struct arguments *arguments, int which) {
    const struct problem *problem = arguments->problem;
    struct matrix matrix = *matrix_number(problem, which);
    if (problem->moved[which])
        matrix.data = problem->moved[which];
    void **list = arguments->lists[which] =
        problem->routine == BATCH ? calloc(problem->batch + 1, sizeof(void *)) : NULL;
    /* Backwards, so that the pointers follow no stride that the library could assume. */
    for (int64_t item = 0; list && item < problem->batch; item++)
        list[item] = matrix_at(&matrix, problem->batch - 1 - item, 0, 0);
    arguments->words[arguments->count++] = list ? (intptr_t)list : (intptr_t)matrix.data;
    add_integer(arguments, matrix.ld, by_address(problem));
}

static void add(struct arguments *arguments, char code) {
    const struct problem *p = arguments->problem;
    if (code == 's')
        add_letter(arguments, p->side, "LR", 141);
    else if (code == 'u')
        add_letter(arguments, p->uplo, "UL", 121);
    else if (code == 't' || code == 'T')
        add_letter(arguments, code == 't' ? p->transa : p->transb, "NTC", 111);
    else if (code == 'd')
        add_letter(arguments, p->diag, "NU", 131);
    else if (code == 'x' || code == 'y')
        add_scalar(arguments, code == 'x' ? p->alpha : p->beta,
                   p->routine == HERK || (p->routine == HER2K && code == 'y'));
    else if (code >= 'A' && code <= 'C')
        add_matrix(arguments, code - 'A');
    else if (code >= '1' && code <= '3')
        add_integer(arguments, matrix_number(p, code - '1')->stride, by_address(p));
    else if (code == 'g')
        add_integer(arguments, 1, p->api == FORTRAN);
    else
        add_integer(arguments,
                    code == 'm'   ? p->m
                    : code == 'n' ? p->n
                    : code == 'k' ? p->k
                                  : p->batch,
                    by_address(p));
}

int problem_position(const struct problem *problem, char wanted) {
    int position = problem->api != FORTRAN;
    for (const char *code = orders[problem->routine]; *code; code++) {
        position += *code >= 'A' && *code <= 'C' ? 2 : 1;
        if (*code == wanted)
            return position;
    }
    return 0;
}

void problem_call(const struct problem *problem) {
    struct arguments arguments = {.problem = problem};
    if (problem->api != FORTRAN)
        add_integer(&arguments, problem->api == CBLAS_ROWS ? 101 : 102, false);
    for (const char *code = orders[problem->routine]; *code; code++)
        add(&arguments, *code);
    while (arguments.count < MOST_WORDS)
        arguments.words[arguments.count++] = 1;
    char name[32];
    snprintf(name, sizeof name, "%c%s", problem->type, routine_names[problem->routine]);
    void (*function)() = find_function(name, problem->api, problem->spelling);
    const intptr_t *w = arguments.words;
    function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14],
             w[15], w[16], w[17], w[18], w[19], arguments.reals[0].twice, arguments.reals[1].twice);
    for (int which = 0; which < 3; which++)
        free(arguments.lists[which]);
}
