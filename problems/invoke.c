/* Calls a problem's routine in its spelling. */
#include "problem.h"

#include "random.h"

#include <ctype.h>
#include <dlfcn.h>
#include <err.h>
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

enum { LARGEST_ELEMENT_BYTES = 16 };

void *library_under_test = RTLD_DEFAULT;

void *look_up_function(const char *name, enum api api, enum naming spelling) {
    static const char *const fortran_suffixes[] = {"_", "_64_", "_64", "_", "_64_"},
                             *const cblas_suffixes[] = {"", "64_", "_64", "", "64_"};
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s%s%s", spelling >= SCIPY ? "scipy_" : "",
             api == FORTRAN ? "" : "cblas_", name,
             (api == FORTRAN ? fortran_suffixes : cblas_suffixes)[spelling]);
    return dlsym(library_under_test, symbol);
}

void *find_function(const char *name, enum api api, enum naming spelling) {
    void *function = look_up_function(name, api, spelling);
    if (!function)
        errx(EXIT_FAILURE, "%s is not exported in spelling %d", name, spelling);
    return function;
}

static int64_t groups_of(const struct problem *problem) {
    return max_int(problem->groups, 1);
}

static bool by_address(const struct problem *problem) {
    return problem->api == FORTRAN || problem->routine == BATCH;
}

static char *add_slot(struct invocation *call) {
    char *slot = call->storage + call->count * groups_of(call->problem) * LARGEST_ELEMENT_BYTES;
    call->words[call->count++] = (intptr_t)slot;
    return slot;
}

/* Passes the address of a copy for each group. */
static void add_copies(struct invocation *call, const void *value, size_t size) {
    char *slot = add_slot(call);
    for (int64_t group = 0; group < groups_of(call->problem); group++)
        memcpy(slot + group * size, value, size);
}

bool plain_names_are_wide;

bool has_wide_integers(enum naming spelling) {
    return spelling == PLAIN ? plain_names_are_wide : spelling != SCIPY;
}

int64_t as_passed(int64_t value, bool wide) {
    return wide ? value : (int64_t)(0x5a5a5a5a00000000 | (uint32_t)value);
}

static size_t integer_bytes(const struct problem *problem) {
    return has_wide_integers(problem->spelling) ? sizeof(int64_t) : sizeof(int32_t);
}

static void add_integer(struct invocation *call, int64_t value, bool as_address) {
    value = as_passed(value, has_wide_integers(call->problem->spelling));
    if (as_address)
        add_copies(call, &value, call->problem->groups > 1 ? integer_bytes(call->problem) : sizeof value);
    else
        call->words[call->count++] = value;
}

static void add_letter(struct invocation *call, char letter, const char *letters, int first_enum) {
    const struct problem *problem = call->problem;
    if (problem->api == FORTRAN)
        add_copies(call, &(char){(char)(problem->lower_case ? tolower(letter) : letter)}, 1);
    else
        add_integer(call, strchr(letters, letter) ? first_enum + strchr(letters, letter) - letters : 0,
                    by_address(problem));
}

static void add_scalar(struct invocation *call, precise value, bool is_real) {
    char type = call->problem->type;
    if (is_real)
        type = real_type_of(type);
    bool by_value = !by_address(call->problem) && !is_complex_type(type);
    double complex stored;
    store_value(type, by_value ? (void *)&call->reals[call->real_count++] : &stored, value);
    if (!by_value)
        add_copies(call, &stored, size_of_type(type));
}

static const struct matrix *matrix_number(const struct problem *problem, int which) {
    return which == 0 ? &problem->a : which == 1 ? &problem->b : &problem->c;
}

static void add_matrix(struct invocation *call, int which) {
    const struct problem *problem = call->problem;
    struct matrix matrix = *matrix_number(problem, which);
    if (problem->moved[which])
        matrix.data = problem->moved[which];
    void **list = call->lists[which] =
        problem->routine == BATCH || problem->loops ? calloc(problem->batch + 1, sizeof(void *)) : NULL;

    /* Backwards, the pointers follow no stride that the library could assume. */
    for (int64_t item = 0; list && item < problem->batch; item++)
        list[item] = matrix_at(&matrix, problem->groups ? item : problem->batch - 1 - item, 0, 0);
    call->words[call->count++] = list ? (intptr_t)list : (intptr_t)matrix.data;
    add_integer(call, matrix.ld, by_address(problem));
}

/* Passes each group's rows, or its number of matrices. */
static void add_group_sizes(struct invocation *call, char code) {
    const struct problem *p = call->problem;
    char *slot = add_slot(call);
    for (int64_t group = 0; group < p->groups; group++) {
        int64_t size = code == 'm' ? group_rows(p->m, p->groups, group)
                                   : group_start(p->batch, p->groups, group + 1) -
                                         group_start(p->batch, p->groups, group);
        memcpy(slot + group * integer_bytes(p), &size, integer_bytes(p));
    }
}

static void add(struct invocation *call, char code) {
    const struct problem *p = call->problem;
    if (code == 's')
        add_letter(call, p->side, "LR", 141);
    else if (code == 'u')
        add_letter(call, p->uplo, "UL", 121);
    else if (code == 't' || code == 'T')
        add_letter(call, code == 't' ? p->transa : p->transb, "NTC", 111);
    else if (code == 'd')
        add_letter(call, p->diag, "NU", 131);
    else if (code == 'x' || code == 'y')
        add_scalar(call, code == 'x' ? p->alpha : p->beta,
                   p->routine == HERK || (p->routine == HER2K && code == 'y'));
    else if (code >= 'A' && code <= 'C')
        add_matrix(call, code - 'A');
    else if (code >= '1' && code <= '3')
        add_integer(call, matrix_number(p, code - '1')->stride, by_address(p));
    else if (code == 'g')
        add_integer(call, groups_of(p), p->api == FORTRAN);
    else if (p->groups > 1 && (code == 'm' || code == 'z'))
        add_group_sizes(call, code);
    else
        add_integer(call,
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

bool invocation_prepare(struct invocation *call, const struct problem *problem) {
    enum level3 routine = problem->loops ? GEMM : problem->routine;
    *call = (struct invocation){problem,
                                .storage = calloc(MOST_WORDS * groups_of(problem), LARGEST_ELEMENT_BYTES)};
    if (problem->api != FORTRAN)
        add_integer(call, problem->api == CBLAS_ROWS ? 101 : 102, false);
    for (const char *code = orders[routine]; *code; code++)
        add(call, *code);
    while (call->count < MOST_WORDS)
        call->words[call->count++] = 1;
    char name[32];
    snprintf(name, sizeof name, "%c%s", problem->type, routine_names[routine]);
    return (call->function = look_up_function(name, problem->api, problem->spelling));
}

/* Through Fortran's gemm. */
static void loop_over_batch(const struct invocation *call) {
    const struct problem *p = call->problem;
    const intptr_t *w = call->words;
    for (int64_t group = 0, item = 0; group < groups_of(p); group++)
        for (int64_t end = group_start(p->batch, groups_of(p), group + 1); item < end; item++)
            call->function(w[0], w[1], w[2] + group * integer_bytes(p), w[3], w[4], w[5],
                           call->lists[0][item], w[7], call->lists[1][item], w[9], w[10],
                           call->lists[2][item], w[12], w[13], w[14]);
}

void invocation_call(const struct invocation *call) {
    const intptr_t *w = call->words;
    if (call->problem->loops)
        loop_over_batch(call);
    else
        call->function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13],
                       w[14], w[15], w[16], w[17], w[18], w[19], call->reals[0].twice, call->reals[1].twice);
}

void invocation_end(struct invocation *call) {
    free(call->storage);
    for (int which = 0; which < 3; which++)
        free(call->lists[which]);
}

void problem_call(const struct problem *problem) {
    struct invocation call;
    if (!invocation_prepare(&call, problem))
        errx(EXIT_FAILURE, "%s is not exported in spelling %d", routine_names[problem->routine],
             problem->spelling);
    invocation_call(&call);
    invocation_end(&call);
}
