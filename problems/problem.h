/* A level-3 or batched call as a program would make it, and its check against long double arithmetic. Nothing
 * here uses the library's own description of a call. */
#ifndef PROBLEMS_PROBLEM_H
#define PROBLEMS_PROBLEM_H

#include "matrix.h"

enum level3 {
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
enum naming { PLAIN, SUFFIX_64, MKL_64, SCIPY, SCIPY_64, NAMINGS };

struct problem {
    enum level3 routine;
    char type;
    enum api api;
    enum naming spelling;
    bool lower_case;
    char side, uplo, transa, transb, diag;
    int64_t m, n, k, batch, padding;
    bool shares_a; /* a stride of 0, or the same pointer throughout */
    precise alpha, beta;
    int64_t groups; /* of a BATCH, each with fewer rows than the one before; 0 for one whose list runs
                       backwards */
    bool loops;     /* a batch is made as a gemm for each matrix */
    /* From `problem_fill`. The output is always c. */
    struct matrix a, b, c, old_c;
    /* If set, the call gets these addresses in place of those of a, b and c. */
    char *moved[3];
};

extern const char *const routine_names[ROUTINES];

/* ROUTINES for a name that is none of them. */
enum level3 level3_named(const char *name);
bool writes_one_triangle(enum level3 routine);
bool routine_has_type(enum level3 routine, char type);

/* Random in all that is not given; sizes run from 1 to `largest`. Change what you like, then call
 * `problem_fill`. */
struct problem problem_random(enum level3 routine, char type, int64_t largest);

/* Random operands, with NaN wherever the routine must not read. The inputs are made read-only. */
void problem_fill(struct problem *problem);

/* After changing operands by hand: takes the output as it now is for its old value. */
void problem_remember_output(struct problem *problem);
void problem_restore_output(const struct problem *problem);

/* The rows of the matrices in a group, and the number of its first. */
int64_t group_rows(int64_t m, int64_t groups, int64_t group);
int64_t group_start(int64_t batch, int64_t groups, int64_t group);

enum { MOST_WORDS = 20 };

/* A call's arguments, ready to be passed any number of times. It must not move. */
struct invocation {
    const struct problem *problem;
    void (*function)();
    intptr_t words[MOST_WORDS];
    int count;
    /* Scalars passed by value go in registers of their own, wherever they stand in the list. */
    union {
        double twice;
        float single;
    } reals[2];
    int real_count;
    char *storage; /* for each word, an element for each group */
    void **lists[3];
};

/* False if the library lacks the routine. */
bool invocation_prepare(struct invocation *call, const struct problem *problem);
void invocation_call(const struct invocation *call);
void invocation_end(struct invocation *call);
/* The three above in one. */
void problem_call(const struct problem *problem);

/* An argument's position from 1, or 0 if the routine lacks it. The codes are in invoke.c; that of a matrix
 * stands for its leading dimension. */
int problem_position(const struct problem *problem, char wanted);

/* NULL if the result is right, or else what is wrong. Large results are sampled. Usable on any thread. */
const char *problem_fault(const struct problem *problem);
/* The same for a dot product of random matrices. */
const char *dot_fault(const struct matrix *a, const struct matrix *b, double result);
void problem_destroy(struct problem *problem);

/* A handle from dlopen; by default, the whole process. */
extern void *library_under_test;
/* To be set by a test that loads a BLAS with 64-bit integers under the plain names. */
extern bool plain_names_are_wide;
bool has_wide_integers(enum naming spelling);

/* The upper half of a narrow integer is garbage, as it may be in a real program. */
int64_t as_passed(int64_t value, bool wide);

/* The exported function for a name such as "dgemm". Without one, the first gives NULL and the second exits.
 */
void *look_up_function(const char *name, enum api api, enum naming spelling);
void *find_function(const char *name, enum api api, enum naming spelling);

#endif
