/* An ordinary CBLAS program, which knows nothing of gpublas.
 *
 * demo N FILE times an N x N sgemm and prints seconds, GFLOP/s and the largest relative difference from the
 * product in FILE. The first run writes that file. */
#include <cblas.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The first call may start a device and compile kernels. */
static double best_time(int n, const float *a, const float *b, float *c) {
    double best = INFINITY, begin = now();
    for (int calls = 0; calls < 2 || now() - begin < 1.5; calls++) {
        double start = now();
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
        best = fmin(best, now() - start);
    }
    return best;
}

/* A NaN, or a file that cannot be used, gives NaN. */
static double difference_from(const char *path, const float *c, size_t count) {
    FILE *file = fopen(path, "a+b");
    if (!file)
        return NAN;
    if (getc(file) == EOF)
        fwrite(c, sizeof *c, count, file);
    fseek(file, 0, SEEK_SET);
    double largest = 0;
    for (size_t i = 0; i < count && !isnan(largest); i++) {
        float saved;
        double difference = fread(&saved, sizeof saved, 1, file) ? fabsf(c[i] / saved - 1) : NAN;
        largest = difference <= largest ? largest : difference;
    }
    fclose(file);
    return largest;
}

int main(int argc, char **argv) {
    long n = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    size_t count = (size_t)n * n;
    float *a = n > 0 && n <= 32768 ? calloc(3 * count, sizeof *a) : NULL;
    if (!a) {
        fputs("usage: demo N FILE, with N from 1 to 32768 and memory for three N x N matrices\n", stderr);
        return 2;
    }
    float *b = a + count, *c = b + count;
    for (size_t i = 0; i < 2 * count; i++)
        a[i] = (float)(1 + 0.5 * drand48());
    double seconds = best_time((int)n, a, b, c), difference = difference_from(argv[2], c, count);
    bool agrees = difference < 1e-4;
    printf("%9.4f %9.0f  %-3s %7.0e\n", seconds, 2e-9 * (double)count * (double)n / seconds,
           agrees ? "yes" : "NO", difference);
    free(a);
    return !agrees;
}
