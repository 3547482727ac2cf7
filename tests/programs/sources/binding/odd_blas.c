/* A BLAS that returns floats as doubles, as f2c does, and that has batches of its own, as MKL does. */
int batches;

double sdot_(const int *n, const float *x, const int *x_step, const float *y, const int *y_step) {
    double sum = 0;
    for (long i = 0; i < *n; i++)
        sum += x[i * *x_step] * y[i * *y_step];
    return sum;
}

void sgemm_batch_(void) {
    batches++;
}
