/* The Fortran BLAS entry points of one element type. */

EXPORT void FORTRAN(gemm)(letter transa, letter transb, integer m, integer n, integer k, const ELEMENT *alpha,
                          const ELEMENT *a, integer lda, const ELEMENT *b, integer ldb, const ELEMENT *beta,
                          ELEMENT *c, integer ldc, length l1, length l2) {
    static struct entry entry = ENTRY(gemm, false);
    NEXT(FORTRAN(gemm), &entry, volume_at(m, n, k))
    (transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, l1, l2);
}

EXPORT void FORTRAN(symm)(letter side, letter uplo, integer m, integer n, const ELEMENT *alpha,
                          const ELEMENT *a, integer lda, const ELEMENT *b, integer ldb, const ELEMENT *beta,
                          ELEMENT *c, integer ldc, length l1, length l2) {
    static struct entry entry = ENTRY(symm, false);
    NEXT(FORTRAN(symm), &entry, volume_at(m, n, is_left(side) ? m : n))
    (side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, l1, l2);
}

EXPORT void FORTRAN(syrk)(letter uplo, letter trans, integer n, integer k, const ELEMENT *alpha,
                          const ELEMENT *a, integer lda, const ELEMENT *beta, ELEMENT *c, integer ldc,
                          length l1, length l2) {
    static struct entry entry = ENTRY(syrk, false);
    NEXT(FORTRAN(syrk), &entry, volume_at(n, n, k))(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, l1, l2);
}

EXPORT void FORTRAN(syr2k)(letter uplo, letter trans, integer n, integer k, const ELEMENT *alpha,
                           const ELEMENT *a, integer lda, const ELEMENT *b, integer ldb, const ELEMENT *beta,
                           ELEMENT *c, integer ldc, length l1, length l2) {
    static struct entry entry = ENTRY(syr2k, false);
    NEXT(FORTRAN(syr2k), &entry, volume_at(n, n, k))
    (uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, l1, l2);
}

EXPORT void FORTRAN(trmm)(letter side, letter uplo, letter trans, letter diag, integer m, integer n,
                          const ELEMENT *alpha, const ELEMENT *a, integer lda, ELEMENT *b, integer ldb,
                          length l1, length l2, length l3, length l4) {
    static struct entry entry = ENTRY(trmm, false);
    NEXT(FORTRAN(trmm), &entry, volume_at(m, n, is_left(side) ? m : n))
    (side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, l1, l2, l3, l4);
}

EXPORT void FORTRAN(trsm)(letter side, letter uplo, letter trans, letter diag, integer m, integer n,
                          const ELEMENT *alpha, const ELEMENT *a, integer lda, ELEMENT *b, integer ldb,
                          length l1, length l2, length l3, length l4) {
    static struct entry entry = ENTRY(trsm, false);
    NEXT(FORTRAN(trsm), &entry, volume_at(m, n, is_left(side) ? m : n))
    (side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, l1, l2, l3, l4);
}

EXPORT void FORTRAN(gemmt)(letter uplo, letter transa, letter transb, integer n, integer k,
                           const ELEMENT *alpha, const ELEMENT *a, integer lda, const ELEMENT *b, integer ldb,
                           const ELEMENT *beta, ELEMENT *c, integer ldc, length l1, length l2, length l3) {
    static struct entry entry = ENTRY(gemmt, false);
    NEXT(FORTRAN(gemmt), &entry, volume_at(n, n, k))
    (uplo, transa, transb, n, k, alpha, a, lda, b, ldb, beta, c, ldc, l1, l2, l3);
}

EXPORT void FORTRAN(gemmtr)(letter uplo, letter transa, letter transb, integer n, integer k,
                            const ELEMENT *alpha, const ELEMENT *a, integer lda, const ELEMENT *b,
                            integer ldb, const ELEMENT *beta, ELEMENT *c, integer ldc, length l1, length l2,
                            length l3) {
    static struct entry entry = ENTRY(gemmtr, false);
    NEXT(FORTRAN(gemmtr), &entry, volume_at(n, n, k))
    (uplo, transa, transb, n, k, alpha, a, lda, b, ldb, beta, c, ldc, l1, l2, l3);
}

EXPORT void FORTRAN(gemm_batch)(letter transa, letter transb, integer m, integer n, integer k,
                                const ELEMENT *alpha, const ELEMENT **a, integer lda, const ELEMENT **b,
                                integer ldb, const ELEMENT *beta, ELEMENT **c, integer ldc, integer groups,
                                integer sizes, length l1, length l2) {
    static struct entry entry = ENTRY(gemm_batch, false);
    NEXT(FORTRAN(gemm_batch), &entry, NEVER_SMALL)
    (transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, groups, sizes, l1, l2);
}

EXPORT void FORTRAN(gemm_batch_strided)(letter transa, letter transb, integer m, integer n, integer k,
                                        const ELEMENT *alpha, const ELEMENT *a, integer lda, integer stridea,
                                        const ELEMENT *b, integer ldb, integer strideb, const ELEMENT *beta,
                                        ELEMENT *c, integer ldc, integer stridec, integer batch, length l1,
                                        length l2) {
    static struct entry entry = ENTRY(gemm_batch_strided, false);
    NEXT(FORTRAN(gemm_batch_strided), &entry, NEVER_SMALL)
    (transa, transb, m, n, k, alpha, a, lda, stridea, b, ldb, strideb, beta, c, ldc, stridec, batch, l1, l2);
}

#if IS_COMPLEX
EXPORT void FORTRAN(hemm)(letter side, letter uplo, integer m, integer n, const ELEMENT *alpha,
                          const ELEMENT *a, integer lda, const ELEMENT *b, integer ldb, const ELEMENT *beta,
                          ELEMENT *c, integer ldc, length l1, length l2) {
    static struct entry entry = ENTRY(hemm, false);
    NEXT(FORTRAN(hemm), &entry, volume_at(m, n, is_left(side) ? m : n))
    (side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, l1, l2);
}

EXPORT void FORTRAN(herk)(letter uplo, letter trans, integer n, integer k, const REAL *alpha,
                          const ELEMENT *a, integer lda, const REAL *beta, ELEMENT *c, integer ldc, length l1,
                          length l2) {
    static struct entry entry = ENTRY(herk, false);
    NEXT(FORTRAN(herk), &entry, volume_at(n, n, k))(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, l1, l2);
}

EXPORT void FORTRAN(her2k)(letter uplo, letter trans, integer n, integer k, const ELEMENT *alpha,
                           const ELEMENT *a, integer lda, const ELEMENT *b, integer ldb, const REAL *beta,
                           ELEMENT *c, integer ldc, length l1, length l2) {
    static struct entry entry = ENTRY(her2k, false);
    NEXT(FORTRAN(her2k), &entry, volume_at(n, n, k))
    (uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, l1, l2);
}
#else
/* The complex ones stay uncaught: libraries disagree on how they return their value. */
EXPORT ELEMENT FORTRAN(dot)(integer n, const ELEMENT *x, integer incx, const ELEMENT *y, integer incy) {
    static struct entry entry = ENTRY(dot, false);
    return NEXT(FORTRAN(dot), &entry, *n)(n, x, incx, y, incy);
}
#endif
