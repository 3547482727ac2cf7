/* Batched gemm. */
#include "conformance.h"

typedef void sgemm_batch(int layout, const int *transa, const int *transb, const int *m, const int *n,
                         const int *k, const float *alpha, void **a, const int *lda, void **b, const int *ldb,
                         const float *beta, void **c, const int *ldc, int groups, const int *sizes);

static void random_batches_of(enum level3 routine, char type) {
    for (int i = 0; i < 12 * effort; i++) {
        struct problem problem = problem_random(routine, type, i % 4 == 0 ? 6 : i % 4 == 1 ? 330 : 70);
        if (i % 4 == 0)
            problem.batch = random_between(1, 20000);
        problem_run(problem, backend);
    }
}

static void random_batches(void **state) {
    (void)state;
    random_seed(31);
    for_each_routine(BATCH, BATCH_STRIDED, random_batches_of);
}

/* Among them an empty group, and one that only scales. */
static void groups_of_different_shapes(void **state) {
    enum { GROUPS = 12, MOST_MATRICES = 9 * GROUPS };
    struct problem groups[GROUPS];
    int transa[GROUPS], transb[GROUPS], m[GROUPS], n[GROUPS], k[GROUPS], lda[GROUPS], ldb[GROUPS],
        ldc[GROUPS], sizes[GROUPS];
    float alpha[GROUPS], beta[GROUPS];
    void *a[MOST_MATRICES], *b[MOST_MATRICES], *c[MOST_MATRICES];
    (void)state;
    random_seed(32);
    for (int g = 0, count = 0; g < GROUPS; g++) {
        struct problem *p = &groups[g];
        *p = problem_random(BATCH, 's', 80);
        p->api = CBLAS_ROWS;
        p->batch = g == 3 ? 0 : p->batch;
        p->alpha = g == 5 ? 0 : p->alpha;
        problem_fill(p);
        transa[g] = p->transa == 'N' ? 111 : 112, transb[g] = p->transb == 'N' ? 111 : 112;
        m[g] = (int)p->m, n[g] = (int)p->n, k[g] = (int)p->k, sizes[g] = (int)p->batch;
        lda[g] = (int)p->a.ld, ldb[g] = (int)p->b.ld, ldc[g] = (int)p->c.ld;
        alpha[g] = (float)p->alpha, beta[g] = (float)p->beta;
        for (int i = 0; i < p->batch; i++, count++)
            a[count] = matrix_at(&p->a, i, 0, 0), b[count] = matrix_at(&p->b, i, 0, 0),
            c[count] = matrix_at(&p->c, i, 0, 0);
    }
    ((sgemm_batch *)find_function("sgemm_batch", CBLAS_ROWS, PLAIN))(
        101, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, GROUPS, sizes);
    assert_done_by(backend);
    for (int g = 0; g < GROUPS; g++) {
        problem_assert_right(&groups[g]);
        problem_destroy(&groups[g]);
    }
}

static void known_pointer_batch(void **state) {
    float a[2][16], b[2][16], c[2][16];
    (void)state;
    for (int index = 0; index < 32; index++) {
        a[index / 16][index % 16] = (float)(index % 4);
        b[index / 16][index % 16] = (float)(index % 4 + 4);
    }
    const int plain = 111, four = 4, two = 2;
    ((sgemm_batch *)find_function("sgemm_batch", CBLAS_COLUMNS, PLAIN))(
        102, &plain, &plain, &four, &four, &four, &(float){1}, (void *[]){a[0], a[1]}, &four,
        (void *[]){b[0], b[1]}, &four, &(float){0}, (void *[]){c[0], c[1]}, &four, 1, &two);
    assert_done_by(backend);
    for (int index = 0; index < 32; index++)
        assert_true(c[index / 16][index % 16] == (float)(22 * (index % 4)));
}

static void known_strided_batch(void **state) {
    (void)state;
    random_seed(33);
    problem_run((struct problem){BATCH_STRIDED, 's', CBLAS_COLUMNS, .transa = 'N', .transb = 'N', .m = 400,
                                 .n = 12, .k = 10, .batch = 1500, .alpha = 1},
                backend);
}

int test_batches(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_batches), cmocka_unit_test(groups_of_different_shapes),
        cmocka_unit_test(known_pointer_batch), cmocka_unit_test(known_strided_batch)};
    gpublas_reset_counters();
    return cmocka_run_group_tests_name("batches", tests, NULL, NULL);
}
