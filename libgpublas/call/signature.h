/* The routines that we catch and their argument lists. One table drives reading a caller's arguments,
 * checking them and calling a CPU library. */
#ifndef GPUBLAS_CALL_SIGNATURE_H
#define GPUBLAS_CALL_SIGNATURE_H

#include <gpublas/plugin.h>

/* Named for the field of gpublas_op that they fill, so trsm's B is ARG_C. */
enum argument {
    ARG_END,
    ARG_SIDE,
    ARG_UPLO,
    ARG_TRANSA,
    ARG_TRANSB,
    ARG_DIAG,
    ARG_JOB,
    ARG_M,
    ARG_N,
    ARG_K,
    ARG_LDA,
    ARG_LDB,
    ARG_LDC,
    ARG_STRIDE_A,
    ARG_STRIDE_B,
    ARG_STRIDE_C,
    ARG_BATCH,
    ARG_GROUPS,
    ARG_LWORK,
    ARG_LRWORK,
    ARG_LIWORK,
    ARG_ALPHA,
    ARG_BETA,
    ARG_A,
    ARG_B,
    ARG_C,
    ARG_WORK,
    ARG_RWORK,
    ARG_IWORK,
    ARG_INFO,
    ARGUMENT_KINDS
};

static inline bool argument_is_letter(enum argument argument) {
    return argument >= ARG_SIDE && argument <= ARG_JOB;
}

static inline bool argument_is_integer(enum argument argument) {
    return argument >= ARG_M && argument <= ARG_LIWORK;
}

static inline bool argument_is_scalar(enum argument argument) {
    return argument == ARG_ALPHA || argument == ARG_BETA;
}

enum { MOST_ARGUMENTS = 17, LONGEST_ROUTINE_NAME = 24 };

struct signature {
    const char *name; /* without the type's letter */
    const char *types;
    gpublas_routine routine;
    enum argument arguments[MOST_ARGUMENTS + 1];
};

enum signature_id {
    SIGNATURE_gemm,
    SIGNATURE_symm,
    SIGNATURE_hemm,
    SIGNATURE_syrk,
    SIGNATURE_herk,
    SIGNATURE_syr2k,
    SIGNATURE_her2k,
    SIGNATURE_trmm,
    SIGNATURE_trsm,
    SIGNATURE_gemmt,
    SIGNATURE_gemmtr,
    SIGNATURE_dot,
    SIGNATURE_dot_matrix,
    SIGNATURE_gemm_batch,
    SIGNATURE_gemm_batch_strided,
    SIGNATURE_getrf,
    SIGNATURE_getrs,
    SIGNATURE_gesv,
    SIGNATURE_getri,
    SIGNATURE_potrf,
    SIGNATURE_potrs,
    SIGNATURE_posv,
    SIGNATURE_geqrf,
    SIGNATURE_orgqr,
    SIGNATURE_ungqr,
    SIGNATURE_syevd,
    SIGNATURE_heevd,
    SIGNATURES
};

extern const struct signature signatures[SIGNATURES];

bool signature_has(const struct signature *signature, enum argument argument);
bool signature_has_type(const struct signature *signature, gpublas_type type);

/* The plain BLAS or LAPACK routine that does one such operation. */
const struct signature *signature_of(gpublas_routine routine, gpublas_type type);

/* Finds a name such as "dgemm". */
const struct signature *signature_named(const char *name, gpublas_type *type);

struct routine_name {
    char text[LONGEST_ROUTINE_NAME];
};
struct routine_name signature_name(const struct signature *signature, gpublas_type type);

/* herk's alpha and beta, and her2k's beta, are real. */
gpublas_type scalar_type(gpublas_routine routine, gpublas_type type, enum argument argument);

static inline bool routine_is_lapack(gpublas_routine routine) {
    return routine >= GPUBLAS_GETRF;
}

static inline bool routine_is_triangular(gpublas_routine routine) {
    return routine == GPUBLAS_TRSM || routine == GPUBLAS_TRMM;
}

#endif
