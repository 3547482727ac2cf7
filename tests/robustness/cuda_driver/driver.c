/* As much of libcuda.so.1 as it takes to look loaded. */
__attribute__((visibility("default"))) int cuInit(unsigned flags) {
    return (int)flags;
}
