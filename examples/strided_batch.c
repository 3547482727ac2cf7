/* 1500 products of 400 x 10 by 10 x 12 in one call, with the matrices back to back.
 *
 *     cc strided_batch.c $(pkg-config --cflags --libs gpublas) */
#include <gpublas/batch.h>
#include <stdio.h>

enum { M = 400, N = 12, K = 10, BATCH = 1500 };

static float a[BATCH * M * K], b[BATCH * K * N], c[BATCH * M * N];

static float plain_sum(int product, int i, int j) {
    float sum = 0;
    for (int l = 0; l < K; l++)
        sum += a[(product * M + i) * K + l] * b[(product * K + l) * N + j];
    return sum;
}

int main(void) {
    /* Small whole numbers keep every sum exact. */
    for (int i = 0; i < BATCH * M * K; i++)
        a[i] = (float)(i % 17);
    for (int i = 0; i < BATCH * K * N; i++)
        b[i] = (float)(i % 13);
    cblas_sgemm_batch_strided(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, N, K, 1, a, K, M * K, b, N, K * N,
                              0, c, N, M * N, BATCH);
    int wrong = 0;
    for (int i = 0; i < BATCH * M * N; i++)
        wrong += c[i] != plain_sum(i / (M * N), i / N % M, i % N);
    printf("%d products, %d wrong elements\n", BATCH, wrong);
    return wrong > 0;
}
