/* The LAPACK entry points of one element type. */

EXPORT void FORTRAN(getrf)(integer m, integer n, ELEMENT *a, integer lda, void *pivots, void *info) {
    static struct entry entry = ENTRY(getrf, false);
    NEXT(FORTRAN(getrf), &entry, volume_at(m, n, n))(m, n, a, lda, pivots, info);
}

EXPORT void FORTRAN(getrs)(letter trans, integer n, integer nrhs, const ELEMENT *a, integer lda,
                           const void *pivots, ELEMENT *b, integer ldb, void *info, length l1) {
    static struct entry entry = ENTRY(getrs, false);
    NEXT(FORTRAN(getrs), &entry, volume_at(n, n, nrhs))(trans, n, nrhs, a, lda, pivots, b, ldb, info, l1);
}

EXPORT void FORTRAN(gesv)(integer n, integer nrhs, ELEMENT *a, integer lda, void *pivots, ELEMENT *b,
                          integer ldb, void *info) {
    static struct entry entry = ENTRY(gesv, false);
    NEXT(FORTRAN(gesv), &entry, volume_at(n, n, *n > *nrhs ? n : nrhs))
    (n, nrhs, a, lda, pivots, b, ldb, info);
}

EXPORT void FORTRAN(getri)(integer n, ELEMENT *a, integer lda, const void *pivots, ELEMENT *work,
                           integer lwork, void *info) {
    static struct entry entry = ENTRY(getri, false);
    NEXT(FORTRAN(getri), &entry, volume_at(n, n, n))(n, a, lda, pivots, work, lwork, info);
}

EXPORT void FORTRAN(potrf)(letter uplo, integer n, ELEMENT *a, integer lda, void *info, length l1) {
    static struct entry entry = ENTRY(potrf, false);
    NEXT(FORTRAN(potrf), &entry, volume_at(n, n, n))(uplo, n, a, lda, info, l1);
}

EXPORT void FORTRAN(potrs)(letter uplo, integer n, integer nrhs, const ELEMENT *a, integer lda, ELEMENT *b,
                           integer ldb, void *info, length l1) {
    static struct entry entry = ENTRY(potrs, false);
    NEXT(FORTRAN(potrs), &entry, volume_at(n, n, nrhs))(uplo, n, nrhs, a, lda, b, ldb, info, l1);
}

EXPORT void FORTRAN(posv)(letter uplo, integer n, integer nrhs, ELEMENT *a, integer lda, ELEMENT *b,
                          integer ldb, void *info, length l1) {
    static struct entry entry = ENTRY(posv, false);
    NEXT(FORTRAN(posv), &entry, volume_at(n, n, *n > *nrhs ? n : nrhs))
    (uplo, n, nrhs, a, lda, b, ldb, info, l1);
}

EXPORT void FORTRAN(geqrf)(integer m, integer n, ELEMENT *a, integer lda, ELEMENT *tau, ELEMENT *work,
                           integer lwork, void *info) {
    static struct entry entry = ENTRY(geqrf, false);
    NEXT(FORTRAN(geqrf), &entry, volume_at(m, n, n))(m, n, a, lda, tau, work, lwork, info);
}

#if IS_COMPLEX
EXPORT void FORTRAN(ungqr)(integer m, integer n, integer k, ELEMENT *a, integer lda, const ELEMENT *tau,
                           ELEMENT *work, integer lwork, void *info) {
    static struct entry entry = ENTRY(ungqr, false);
    NEXT(FORTRAN(ungqr), &entry, volume_at(m, n, n))(m, n, k, a, lda, tau, work, lwork, info);
}

EXPORT void FORTRAN(heevd)(letter job, letter uplo, integer n, ELEMENT *a, integer lda, REAL *w,
                           ELEMENT *work, integer lwork, REAL *rwork, integer lrwork, void *iwork,
                           integer liwork, void *info, length l1, length l2) {
    static struct entry entry = ENTRY(heevd, false);
    NEXT(FORTRAN(heevd), &entry, volume_at(n, n, n))
    (job, uplo, n, a, lda, w, work, lwork, rwork, lrwork, iwork, liwork, info, l1, l2);
}
#else
EXPORT void FORTRAN(orgqr)(integer m, integer n, integer k, ELEMENT *a, integer lda, const ELEMENT *tau,
                           ELEMENT *work, integer lwork, void *info) {
    static struct entry entry = ENTRY(orgqr, false);
    NEXT(FORTRAN(orgqr), &entry, volume_at(m, n, n))(m, n, k, a, lda, tau, work, lwork, info);
}

EXPORT void FORTRAN(syevd)(letter job, letter uplo, integer n, ELEMENT *a, integer lda, REAL *w,
                           ELEMENT *work, integer lwork, void *iwork, integer liwork, void *info, length l1,
                           length l2) {
    static struct entry entry = ENTRY(syevd, false);
    NEXT(FORTRAN(syevd), &entry, volume_at(n, n, n))
    (job, uplo, n, a, lda, w, work, lwork, iwork, liwork, info, l1, l2);
}
#endif
