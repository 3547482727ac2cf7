/* The CBLAS entry points of one element type. */

#if IS_COMPLEX
#define SCALAR const ELEMENT *
#else
#define SCALAR ELEMENT
#endif

EXPORT void CBLAS(gemm)(int layout, int transa, int transb, word m, word n, word k, SCALAR alpha,
                        const ELEMENT *a, word lda, const ELEMENT *b, word ldb, SCALAR beta, ELEMENT *c,
                        word ldc) {
    static struct entry entry = ENTRY(gemm, true);
    NEXT(CBLAS(gemm), &entry, volume(m, n, k))
    (layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

EXPORT void CBLAS(symm)(int layout, int side, int uplo, word m, word n, SCALAR alpha, const ELEMENT *a,
                        word lda, const ELEMENT *b, word ldb, SCALAR beta, ELEMENT *c, word ldc) {
    static struct entry entry = ENTRY(symm, true);
    NEXT(CBLAS(symm), &entry, volume(m, n, side == CBLAS_LEFT ? m : n))
    (layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
}

EXPORT void CBLAS(syrk)(int layout, int uplo, int trans, word n, word k, SCALAR alpha, const ELEMENT *a,
                        word lda, SCALAR beta, ELEMENT *c, word ldc) {
    static struct entry entry = ENTRY(syrk, true);
    NEXT(CBLAS(syrk), &entry, volume(n, n, k))(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
}

EXPORT void CBLAS(syr2k)(int layout, int uplo, int trans, word n, word k, SCALAR alpha, const ELEMENT *a,
                         word lda, const ELEMENT *b, word ldb, SCALAR beta, ELEMENT *c, word ldc) {
    static struct entry entry = ENTRY(syr2k, true);
    NEXT(CBLAS(syr2k), &entry, volume(n, n, k))
    (layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

EXPORT void CBLAS(trmm)(int layout, int side, int uplo, int trans, int diag, word m, word n, SCALAR alpha,
                        const ELEMENT *a, word lda, ELEMENT *b, word ldb) {
    static struct entry entry = ENTRY(trmm, true);
    NEXT(CBLAS(trmm), &entry, volume(m, n, side == CBLAS_LEFT ? m : n))
    (layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
}

EXPORT void CBLAS(trsm)(int layout, int side, int uplo, int trans, int diag, word m, word n, SCALAR alpha,
                        const ELEMENT *a, word lda, ELEMENT *b, word ldb) {
    static struct entry entry = ENTRY(trsm, true);
    NEXT(CBLAS(trsm), &entry, volume(m, n, side == CBLAS_LEFT ? m : n))
    (layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
}

EXPORT void CBLAS(gemmt)(int layout, int uplo, int transa, int transb, word n, word k, SCALAR alpha,
                         const ELEMENT *a, word lda, const ELEMENT *b, word ldb, SCALAR beta, ELEMENT *c,
                         word ldc) {
    static struct entry entry = ENTRY(gemmt, true);
    NEXT(CBLAS(gemmt), &entry, volume(n, n, k))
    (layout, uplo, transa, transb, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

EXPORT void CBLAS(gemmtr)(int layout, int uplo, int transa, int transb, word n, word k, SCALAR alpha,
                          const ELEMENT *a, word lda, const ELEMENT *b, word ldb, SCALAR beta, ELEMENT *c,
                          word ldc) {
    static struct entry entry = ENTRY(gemmtr, true);
    NEXT(CBLAS(gemmtr), &entry, volume(n, n, k))
    (layout, uplo, transa, transb, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

EXPORT void CBLAS(gemm_batch)(int layout, const int *transa, const int *transb, integer m, integer n,
                              integer k, const ELEMENT *alpha, const ELEMENT **a, integer lda,
                              const ELEMENT **b, integer ldb, const ELEMENT *beta, ELEMENT **c, integer ldc,
                              word groups, integer sizes) {
    static struct entry entry = ENTRY(gemm_batch, true);
    NEXT(CBLAS(gemm_batch), &entry, NEVER_SMALL)
    (layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, groups, sizes);
}

EXPORT void CBLAS(gemm_batch_strided)(int layout, int transa, int transb, word m, word n, word k,
                                      SCALAR alpha, const ELEMENT *a, word lda, word stridea,
                                      const ELEMENT *b, word ldb, word strideb, SCALAR beta, ELEMENT *c,
                                      word ldc, word stridec, word batch) {
    static struct entry entry = ENTRY(gemm_batch_strided, true);
    NEXT(CBLAS(gemm_batch_strided), &entry, NEVER_SMALL)
    (layout, transa, transb, m, n, k, alpha, a, lda, stridea, b, ldb, strideb, beta, c, ldc, stridec, batch);
}

#if IS_COMPLEX
EXPORT void CBLAS(hemm)(int layout, int side, int uplo, word m, word n, SCALAR alpha, const ELEMENT *a,
                        word lda, const ELEMENT *b, word ldb, SCALAR beta, ELEMENT *c, word ldc) {
    static struct entry entry = ENTRY(hemm, true);
    NEXT(CBLAS(hemm), &entry, volume(m, n, side == CBLAS_LEFT ? m : n))
    (layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
}

EXPORT void CBLAS(herk)(int layout, int uplo, int trans, word n, word k, REAL alpha, const ELEMENT *a,
                        word lda, REAL beta, ELEMENT *c, word ldc) {
    static struct entry entry = ENTRY(herk, true);
    NEXT(CBLAS(herk), &entry, volume(n, n, k))(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
}

EXPORT void CBLAS(her2k)(int layout, int uplo, int trans, word n, word k, SCALAR alpha, const ELEMENT *a,
                         word lda, const ELEMENT *b, word ldb, REAL beta, ELEMENT *c, word ldc) {
    static struct entry entry = ENTRY(her2k, true);
    NEXT(CBLAS(her2k), &entry, volume(n, n, k))
    (layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}
#else
EXPORT ELEMENT CBLAS(dot)(word n, const ELEMENT *x, word incx, const ELEMENT *y, word incy) {
    static struct entry entry = ENTRY(dot, true);
    return NEXT(CBLAS(dot), &entry, volume(n, 1, 1))(n, x, incx, y, incy);
}
#endif

#undef SCALAR
