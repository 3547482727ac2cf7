/* cuda [SCENARIO] */
#include "cuda_tests.h"

#include <stdlib.h>

CUcontext start_cuda(void) {
    CUcontext context;
    MUST(cuInit(0));
    MUST(cuDevicePrimaryCtxRetain(&context, 0));
    MUST(cuCtxSetCurrent(context));
    return context;
}

int main(int argc, char **argv) {
    return (argc > 1 ? test_scenario(argv[1]) : test_pointers()) ? EXIT_FAILURE : EXIT_SUCCESS;
}
