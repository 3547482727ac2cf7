/* Routines that gpublas supplies and that a program's cblas.h may lack: batched gemm with oneMKL's
 * prototypes, and gemmt under both its names. Leave this header out if cblas.h declares the batches itself.
 */
#ifndef GPUBLAS_BATCH_H
#define GPUBLAS_BATCH_H

/* GSL's header is a cblas.h under another name, and the two clash. */
#ifndef __GSL_CBLAS_H__
#include <cblas.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* `element` is void for the complex types, whose scalars come by address. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define GPUBLAS_DECLARE(letter, element, scalar)                                                             \
    void cblas_##letter##gemm_batch(enum CBLAS_ORDER layout, const enum CBLAS_TRANSPOSE *transa,             \
                                    const enum CBLAS_TRANSPOSE *transb, const int *m, const int *n,          \
                                    const int *k, const element *alpha, const element **a, const int *lda,   \
                                    const element **b, const int *ldb, const element *beta, element **c,     \
                                    const int *ldc, int group_count, const int *group_size);                 \
    void cblas_##letter##gemm_batch_strided(                                                                 \
        enum CBLAS_ORDER layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n,     \
        int k, scalar alpha, const element *a, int lda, int stridea, const element *b, int ldb, int strideb, \
        scalar beta, element *c, int ldc, int stridec, int batch_size);                                      \
    void letter##gemm_batch_(const char *transa, const char *transb, const int *m, const int *n,             \
                             const int *k, const element *alpha, const element **a, const int *lda,          \
                             const element **b, const int *ldb, const element *beta, element **c,            \
                             const int *ldc, const int *group_count, const int *group_size);                 \
    void letter##gemm_batch_strided_(const char *transa, const char *transb, const int *m, const int *n,     \
                                     const int *k, const element *alpha, const element *a, const int *lda,   \
                                     const int *stridea, const element *b, const int *ldb,                   \
                                     const int *strideb, const element *beta, element *c, const int *ldc,    \
                                     const int *stridec, const int *batch_size);                             \
    GPUBLAS_DECLARE_GEMMT(cblas_##letter##gemmt, element, scalar);                                           \
    GPUBLAS_DECLARE_GEMMT(cblas_##letter##gemmtr, element, scalar)

#define GPUBLAS_DECLARE_GEMMT(name, element, scalar)                                                         \
    void name(enum CBLAS_ORDER layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa,                    \
              enum CBLAS_TRANSPOSE transb, int n, int k, scalar alpha, const element *a, int lda,            \
              const element *b, int ldb, scalar beta, element *c, int ldc)
/* NOLINTEND(bugprone-macro-parentheses) */

GPUBLAS_DECLARE(s, float, float);
GPUBLAS_DECLARE(d, double, double);
GPUBLAS_DECLARE(c, void, const void *);
GPUBLAS_DECLARE(z, void, const void *);

#undef GPUBLAS_DECLARE
#undef GPUBLAS_DECLARE_GEMMT

#ifdef __cplusplus
}
#endif

#endif
