/* A level-3 or batched call as a program would make it, and its check against long double arithmetic. Nothing
 * here uses the library's own description of a call. */
#ifndef TESTS_PROBLEM_H
#define TESTS_PROBLEM_H

#include "matrix.h"

enum routine {
    GEMM,
    SYMM,
    HEMM,
    SYRK,
    HERK,
    SYR2K,
    HER2K,
    TRMM,
    TRSM,
    GEMMT,
    GEMMTR,
    BATCH,
    BATCH_STRIDED,
    ROUTINES
};
enum api { FORTRAN, CBLAS_COLUMNS, CBLAS_ROWS };
enum spelling { PLAIN, SUFFIX_64, SCIPY, SCIPY_64 };

struct problem {
    enum routine routine;
    char type;
    enum api api;
    enum spelling spelling;
    bool lower_case;
    char side, uplo, transa, transb, diag;
    int64_t m, n, k, batch, padding;
    bool shares_a; /* a stride of 0, or the same pointer throughout */
    precise alpha, beta;
    /* From `problem_fill`. The output is always c. */
    struct matrix a, b, c, old_c;
    /* If set, the call gets these addresses in place of those of a, b and c. */
    char *moved[3];
};

extern const char *const routine_names[ROUTINES];

bool routine_has_type(enum routine routine, char type);

/* Random in all that is not given; sizes run from 1 to `largest`. Change what you like, then call
 * `problem_fill`. */
struct problem problem_random(enum routine routine, char type, int64_t largest);

/* Random operands, with NaN wherever the routine must not read. The inputs are made read-only. */
void problem_fill(struct problem *problem);

/* After changing operands by hand: takes the output as it now is for its old value. */
void problem_remember_output(struct problem *problem);
void problem_restore_output(const struct problem *problem);

void problem_call(const struct problem *problem);

/* An argument's position from 1, or 0 if the routine lacks it. The codes are in invoke.c; that of a matrix
 * stands for its leading dimension. */
int problem_position(const struct problem *problem, char wanted);

/* NULL if the result is right, or else what is wrong. Large results are sampled. Usable on any thread. */
const char *problem_fault(const struct problem *problem);
void problem_assert_right(const struct problem *problem);
void problem_destroy(struct problem *problem);

/* Fill, call, check the result and who made it, destroy. */
void problem_run(struct problem problem, const char *backend);

/* To be set by a test that loads a BLAS with 64-bit integers under the plain names. */
extern bool plain_names_are_wide;
bool has_wide_integers(enum spelling spelling);

/* The upper half of a narrow integer is garbage, as it may be in a real program. */
int64_t as_passed(int64_t value, bool wide);

/* The exported function for a name such as "dgemm". */
void *find_function(const char *name, enum api api, enum spelling spelling);

#endif
