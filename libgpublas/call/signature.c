#include "call/signature.h"

#include "call/element.h"

#include <string.h>

#define A ARG_A, ARG_LDA
#define B ARG_B, ARG_LDB
#define C ARG_C, ARG_LDC
#define WORK ARG_WORK, ARG_LWORK
#define GEMM ARG_TRANSA, ARG_TRANSB, ARG_M, ARG_N, ARG_K, ARG_ALPHA, A, B, ARG_BETA, C
#define SYMM ARG_SIDE, ARG_UPLO, ARG_M, ARG_N, ARG_ALPHA, A, B, ARG_BETA, C
#define SYRK ARG_UPLO, ARG_TRANSA, ARG_N, ARG_K, ARG_ALPHA, A, ARG_BETA, C
#define SYR2K ARG_UPLO, ARG_TRANSA, ARG_N, ARG_K, ARG_ALPHA, A, B, ARG_BETA, C
#define TRSM ARG_SIDE, ARG_UPLO, ARG_TRANSA, ARG_DIAG, ARG_M, ARG_N, ARG_ALPHA, A, C
#define GEMMT ARG_UPLO, ARG_TRANSA, ARG_TRANSB, ARG_N, ARG_K, ARG_ALPHA, A, B, ARG_BETA, C
#define POTRS ARG_UPLO, ARG_M, ARG_N, A, C, ARG_INFO
#define ORGQR ARG_M, ARG_N, ARG_K, C, ARG_B, WORK, ARG_INFO
#define SYEVD_START ARG_JOB, ARG_UPLO, ARG_N, C, ARG_B, WORK
#define SYEVD_END ARG_IWORK, ARG_LIWORK, ARG_INFO

#define ROW(name, types, routine, ...) [SIGNATURE_##name] = {#name, types, GPUBLAS_##routine, {__VA_ARGS__}}

const struct signature signatures[SIGNATURES] = {
    ROW(gemm, "sdcz", GEMM, GEMM),
    ROW(symm, "sdcz", SYMM, SYMM),
    ROW(hemm, "cz", HEMM, SYMM),
    ROW(syrk, "sdcz", SYRK, SYRK),
    ROW(herk, "cz", HERK, SYRK),
    ROW(syr2k, "sdcz", SYR2K, SYR2K),
    ROW(her2k, "cz", HER2K, SYR2K),
    ROW(trmm, "sdcz", TRMM, TRSM),
    ROW(trsm, "sdcz", TRSM, TRSM),
    ROW(gemmt, "sdcz", GEMMT, GEMMT),
    ROW(gemmtr, "sdcz", GEMMT, GEMMT),
    /* A vector is a matrix of one row whose leading dimension is the increment. */
    ROW(dot, "sd", DOT, ARG_N, A, B),
    ROW(dot_matrix, "sd", DOT, ARG_M, ARG_N, A, B),
    ROW(gemm_batch, "sdcz", GEMM, GEMM, ARG_GROUPS, ARG_BATCH),
    ROW(gemm_batch_strided, "sdcz", GEMM, ARG_TRANSA, ARG_TRANSB, ARG_M, ARG_N, ARG_K, ARG_ALPHA, A,
        ARG_STRIDE_A, B, ARG_STRIDE_B, ARG_BETA, C, ARG_STRIDE_C, ARG_BATCH),
    ROW(getrf, "sdcz", GETRF, ARG_M, ARG_N, C, ARG_B, ARG_INFO),
    ROW(getrs, "sdcz", GETRS, ARG_TRANSA, ARG_M, ARG_N, A, ARG_B, C, ARG_INFO),
    ROW(gesv, "sdcz", GESV, ARG_M, ARG_N, A, ARG_B, C, ARG_INFO),
    ROW(getri, "sdcz", GETRI, ARG_N, C, ARG_B, WORK, ARG_INFO),
    ROW(potrf, "sdcz", POTRF, ARG_UPLO, ARG_N, C, ARG_INFO),
    ROW(potrs, "sdcz", POTRS, POTRS),
    ROW(posv, "sdcz", POSV, POTRS),
    ROW(geqrf, "sdcz", GEQRF, ARG_M, ARG_N, C, ARG_B, WORK, ARG_INFO),
    ROW(orgqr, "sd", ORGQR, ORGQR),
    ROW(ungqr, "cz", ORGQR, ORGQR),
    ROW(syevd, "sd", SYEVD, SYEVD_START, SYEVD_END),
    ROW(heevd, "cz", SYEVD, SYEVD_START, ARG_RWORK, ARG_LRWORK, SYEVD_END),
};

bool signature_has(const struct signature *signature, enum argument argument) {
    const enum argument *found = signature->arguments;
    while (*found && *found != argument)
        found++;
    return *found;
}

bool signature_has_type(const struct signature *signature, gpublas_type type) {
    return strchr(signature->types, type_letter(type));
}

const struct signature *signature_of(gpublas_routine routine, gpublas_type type) {
    const struct signature *signature = signatures;
    while (signature->routine != routine || !signature_has_type(signature, type))
        signature++;
    return signature;
}

const struct signature *signature_named(const char *name, gpublas_type *type) {
    for (const struct signature *signature = signatures; signature < signatures + SIGNATURES; signature++)
        for (*type = 0; *type < GPUBLAS_TYPES; ++*type)
            if (signature_has_type(signature, *type) &&
                strcmp(signature_name(signature, *type).text, name) == 0)
                return signature;
    return NULL;
}

struct routine_name signature_name(const struct signature *signature, gpublas_type type) {
    struct routine_name name = {{type_letter(type)}};
    strncpy(name.text + 1, signature->name, sizeof name.text - 2);
    return name;
}

gpublas_type scalar_type(gpublas_routine routine, gpublas_type type, enum argument argument) {
    return routine == GPUBLAS_HERK || (routine == GPUBLAS_HER2K && argument == ARG_BETA) ? type_real(type)
                                                                                         : type;
}
