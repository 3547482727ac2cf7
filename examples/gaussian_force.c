/* The force (x - p) exp(-|x - p|^2 / sigma^2) / sigma^2. gpublas catches sdot; saxpy and sscal are
 * OpenBLAS's.
 *
 *     cc gaussian_force.c $(pkg-config --cflags --libs gpublas) -lm */
#include <cblas.h>
#include <math.h>
#include <stdio.h>

enum { DIMENSIONS = 10, SIGMA = 20 };

int main(void) {
    float x[DIMENSIONS], p[DIMENSIONS], variance = SIGMA * SIGMA;
    for (int i = 0; i < DIMENSIONS; i++) {
        x[i] = 1;
        p[i] = 2;
    }
    cblas_saxpy(DIMENSIONS, -1, p, 1, x, 1);
    float squared_distance = cblas_sdot(DIMENSIONS, x, 1, x, 1);
    cblas_sscal(DIMENSIONS, expf(-squared_distance / variance) / variance, x, 1);
    printf("%.7f\n", x[0]);
    return 0;
}
