/* Compiled as C and as C++, after one cblas.h or another. */
#include <gpublas.h>
#include <gpublas/batch.h>
#include <gpublas/plugin.h>
#include <stdio.h>

int main(void) {
    const double a[] = {2, 3}, b[] = {5, 7};
    double c[2];
    gpublas_counter counter;
    gpublas_reset_counters();
    if (gpublas_set_backend("openblas") != 0)
        return 1;
    cblas_dgemm_batch_strided(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, a, 1, 1, b, 1, 1, 0, c,
                              1, 1, 2);
    if (gpublas_read_counters(&counter, 1) != 1)
        return 1;
    printf("%g %g %s %s\n", c[0], c[1], counter.routine, counter.backend);
    return 0;
}
