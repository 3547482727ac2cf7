/* The drop-in libblas, libcblas and liblapack. They depend on libgpublas and then on OpenBLAS, so the loader
 * finds each routine in one of those. Here is only what the reference library exports and OpenBLAS does not.
 */
#include <cblas.h>
#include <math.h>

/* Tells libgpublas that it stands in for the BLAS, and so also for a library that was linked first. */
const char gpublas_dropin = 1;

/* Netlib's cblas_xerbla, which programs may copy, reads these. */
int RowMajorStrg, CBLAS_CallFromC;

float cblas_scabs1(const void *z) {
    const float *parts = z;
    return fabsf(parts[0]) + fabsf(parts[1]);
}

double cblas_dcabs1(const void *z) {
    const double *parts = z;
    return fabs(parts[0]) + fabs(parts[1]);
}

/* The Fortran functions as subroutines, with the result last. */

void scabs1sub_(const void *z, float *result) {
    *result = cblas_scabs1(z);
}

void dcabs1sub_(const void *z, double *result) {
    *result = cblas_dcabs1(z);
}

void sdotsub_(const int *n, const float *x, const int *incx, const float *y, const int *incy, float *result) {
    *result = cblas_sdot(*n, x, *incx, y, *incy);
}

void ddotsub_(const int *n, const double *x, const int *incx, const double *y, const int *incy,
              double *result) {
    *result = cblas_ddot(*n, x, *incx, y, *incy);
}

void dsdotsub_(const int *n, const float *x, const int *incx, const float *y, const int *incy,
               double *result) {
    *result = cblas_dsdot(*n, x, *incx, y, *incy);
}

void sdsdotsub_(const int *n, const float *start, const float *x, const int *incx, const float *y,
                const int *incy, float *result) {
    *result = cblas_sdsdot(*n, *start, x, *incx, y, *incy);
}

void cdotcsub_(const int *n, const void *x, const int *incx, const void *y, const int *incy, void *result) {
    cblas_cdotc_sub(*n, x, *incx, y, *incy, result);
}

void cdotusub_(const int *n, const void *x, const int *incx, const void *y, const int *incy, void *result) {
    cblas_cdotu_sub(*n, x, *incx, y, *incy, result);
}

void zdotcsub_(const int *n, const void *x, const int *incx, const void *y, const int *incy, void *result) {
    cblas_zdotc_sub(*n, x, *incx, y, *incy, result);
}

void zdotusub_(const int *n, const void *x, const int *incx, const void *y, const int *incy, void *result) {
    cblas_zdotu_sub(*n, x, *incx, y, *incy, result);
}

void sasumsub_(const int *n, const float *x, const int *incx, float *result) {
    *result = cblas_sasum(*n, x, *incx);
}

void dasumsub_(const int *n, const double *x, const int *incx, double *result) {
    *result = cblas_dasum(*n, x, *incx);
}

void scasumsub_(const int *n, const void *x, const int *incx, float *result) {
    *result = cblas_scasum(*n, x, *incx);
}

void dzasumsub_(const int *n, const void *x, const int *incx, double *result) {
    *result = cblas_dzasum(*n, x, *incx);
}

void snrm2sub_(const int *n, const float *x, const int *incx, float *result) {
    *result = cblas_snrm2(*n, x, *incx);
}

void dnrm2sub_(const int *n, const double *x, const int *incx, double *result) {
    *result = cblas_dnrm2(*n, x, *incx);
}

void scnrm2sub_(const int *n, const void *x, const int *incx, float *result) {
    *result = cblas_scnrm2(*n, x, *incx);
}

void dznrm2sub_(const int *n, const void *x, const int *incx, double *result) {
    *result = cblas_dznrm2(*n, x, *incx);
}

/* Fortran counts from 1, and keeps 0 for no element. */
static int position(size_t index, const int *n, const int *incx) {
    return *n > 0 && *incx > 0 ? (int)index + 1 : 0;
}

void isamaxsub_(const int *n, const float *x, const int *incx, int *result) {
    *result = position(cblas_isamax(*n, x, *incx), n, incx);
}

void idamaxsub_(const int *n, const double *x, const int *incx, int *result) {
    *result = position(cblas_idamax(*n, x, *incx), n, incx);
}

void icamaxsub_(const int *n, const void *x, const int *incx, int *result) {
    *result = position(cblas_icamax(*n, x, *incx), n, incx);
}

void izamaxsub_(const int *n, const void *x, const int *incx, int *result) {
    *result = position(cblas_izamax(*n, x, *incx), n, incx);
}
