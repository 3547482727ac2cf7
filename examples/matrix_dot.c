/* The sum of the elementwise products of two row-major matrices with padded rows.
 *
 *     cc matrix_dot.c $(pkg-config --cflags --libs gpublas) */
#include <gpublas.h>
#include <math.h>
#include <stdio.h>

enum { MOST_ROWS = 193, PITCH_A = 200, PITCH_B = 256 };

static void fill(float *matrix, int columns, int pitch) {
    for (int i = 0; i < MOST_ROWS * pitch; i++)
        matrix[i] = i % pitch < columns ? 2 : NAN;
}

static float dot_of_twos(int rows, int columns) {
    static float a[MOST_ROWS * PITCH_A], b[MOST_ROWS * PITCH_B];
    fill(a, columns, PITCH_A);
    fill(b, columns, PITCH_B);
    return gpublas_sdot_matrix(columns, rows, a, PITCH_A, b, PITCH_B);
}

int main(void) {
    printf("%g %g\n", dot_of_twos(192, 192), dot_of_twos(193, 77));
    return 0;
}
