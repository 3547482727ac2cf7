/* What a program, or its neighbour, can do to the GPU under us. */
#include "cuda_tests.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void multiply(int64_t n, const char *backend) {
    problem_run((struct problem){GEMM, 'd', .transa = 'N', .transb = 'N', .m = n, .n = n, .k = n / 8,
                                 .batch = 1, .alpha = 1, .beta = 2},
                backend);
}

static void poisoned(void **state) {
    static const char stray_store[] = ".version 7.0\n.target sm_50\n.address_size 64\n.entry stray() {\n"
                                      ".reg .u64 at;\nmov.u64 at, 8;\nst.global.u64 [at], at;\nret;\n}\n";
    (void)state;
    gpublas_set_backend("cublas");
    multiply(500, "cublas");
    start_cuda();
    CUmodule module;
    CUfunction kernel;
    MUST(cuModuleLoadData(&module, stray_store));
    MUST(cuModuleGetFunction(&kernel, module, "stray"));
    MUST(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    assert_int_equal(cuStreamSynchronize(NULL), CUDA_ERROR_ILLEGAL_ADDRESS);
    multiply(500, "cublas");
}

static void reset(void **state) {
    (void)state;
    gpublas_set_backend("cublas");
    multiply(500, "cublas");
    start_cuda();
    MUST(cuDevicePrimaryCtxReset(0));
    multiply(500, "cublas");
}

static void hold_memory_leaving(size_t bytes) {
    size_t free_bytes, total;
    CUdeviceptr held;
    MUST(cuMemGetInfo(&free_bytes, &total));
    MUST(cuMemAlloc(&held, free_bytes - bytes));
}

/* The neighbour leaves this much, first before we have a context and then after. */
static pid_t start_neighbour(int orders, int replies) {
    pid_t neighbour = fork();
    if (neighbour != 0)
        return neighbour;
    alarm(120);
    for (size_t bytes; read(orders, &bytes, sizeof bytes) == sizeof bytes;) {
        MUST(cuInit(0));
        MUST(cuDevicePrimaryCtxReset(0));
        start_cuda();
        if (bytes)
            hold_memory_leaving(bytes);
        assert_int_equal(write(replies, &bytes, sizeof bytes), sizeof bytes);
    }
    _exit(0);
}

static void crowded(void **state) {
    static const struct {
        size_t left; /* 0 for all */
        int64_t n;
        const char *backend;
    } stages[] = {{32 << 20, 500, "host"}, {0, 500, "cublas"}, {64 << 20, 4000, "cublas"}};
    (void)state;
    int orders[2], replies[2];
    assert_int_equal(pipe(orders) | pipe(replies), 0);
    pid_t neighbour = start_neighbour(orders[0], replies[1]);
    close(replies[1]);
    gpublas_set_backend("cublas");
    for (int i = 0; i < COUNT_OF(stages); i++) {
        size_t bytes = stages[i].left;
        assert_int_equal(write(orders[1], &bytes, sizeof bytes), sizeof bytes);
        assert_int_equal(read(replies[0], &bytes, sizeof bytes), sizeof bytes);
        multiply(stages[i].n, stages[i].backend);
    }
    kill(neighbour, SIGKILL);
}

static void assert_child_succeeds(void (*work)(void)) {
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        work();
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void use_cuda(void) {
    start_cuda();
}

static void multiply_on_gpu(void) {
    multiply(500, "cublas");
}

/* Run with GPUBLAS_MIN_SIZE set. This program is linked with CUDA. */
static void forking(void **state) {
    (void)state;
    multiply_on_gpu();
    assert_child_succeeds(use_cuda);
    assert_child_succeeds(multiply_on_gpu);
    start_cuda();
    multiply_on_gpu();
    assert_child_succeeds(multiply_on_gpu);
}

int test_scenario(const char *name) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(poisoned), cmocka_unit_test(reset),
                                       cmocka_unit_test(crowded), cmocka_unit_test(forking)};
    for (int i = 0; i < COUNT_OF(tests); i++)
        if (strcmp(name, tests[i].name) == 0)
            return _cmocka_run_group_tests(name, &tests[i], 1, NULL, NULL);
    return 1;
}
