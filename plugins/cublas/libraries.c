#include "libraries.h"

#include "device.h"

#include <cusolverDn.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#define QUOTE_EXPANDED(text) #text
#define QUOTE(text) QUOTE_EXPANDED(text)

struct cublas cublas;
struct cusolver cusolver;

static char cublas_problem[256], cusolver_problem[256];

/* `letter` stands for the type, or is X for cuSOLVER's 64-bit interface. */
static void *find(void *library, const char *prefix, char letter, const char *name, const char *suffix) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%c%s%s", prefix, letter, name, suffix);
    return name ? dlsym(library, symbol) : NULL;
}

static void open_cublas(void) {
    static const char *const names[GPUBLAS_ROUTINES] = {
        [GPUBLAS_GEMM] = "gemm_v2",   [GPUBLAS_TRSM] = "trsm_v2", [GPUBLAS_DOT] = "dot_v2",
        [GPUBLAS_TRMM] = "trmm_v2",   [GPUBLAS_SYMM] = "symm_v2", [GPUBLAS_HEMM] = "hemm_v2",
        [GPUBLAS_SYRK] = "syrk_v2",   [GPUBLAS_HERK] = "herk_v2", [GPUBLAS_SYR2K] = "syr2k_v2",
        [GPUBLAS_HER2K] = "her2k_v2", [GPUBLAS_ADD] = "geam"};
    void *library = dlopen("libcublas.so." QUOTE(CUBLAS_VER_MAJOR), RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(cublas_problem, sizeof cublas_problem, "%s", dlerror());
        return;
    }
    cublas.create = dlsym(library, QUOTE(cublasCreate));
    cublas.set_stream = dlsym(library, QUOTE(cublasSetStream));
    cublas.set_workspace = dlsym(library, QUOTE(cublasSetWorkspace));
    cublas.set_math_mode = dlsym(library, QUOTE(cublasSetMathMode));
    cublas.set_pointer_mode = dlsym(library, QUOTE(cublasSetPointerMode));
    cublas.status_string = dlsym(library, QUOTE(cublasGetStatusString));
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++) {
        for (gpublas_routine routine = 0; routine < GPUBLAS_ROUTINES; routine++)
            cublas.routines[routine][type] =
                names[routine] ? find(library, "cublas", "SDCZ"[type], names[routine], "_64") : NULL;
        cublas.strided_gemm[type] = find(library, "cublas", "SDCZ"[type], "gemmStridedBatched", "_64");
        cublas.listed_gemm[type] = find(library, "cublas", "SDCZ"[type], "gemmBatched", "_64");
    }
}

static void open_cusolver(void) {
    /* The routines with two names have no 64-bit interface. */
    static const char *const names[GPUBLAS_ROUTINES][2] = {
        [GPUBLAS_GETRF] = {"getrf"},          [GPUBLAS_GETRS] = {"getrs"},
        [GPUBLAS_POTRF] = {"potrf"},          [GPUBLAS_GEQRF] = {"geqrf"},
        [GPUBLAS_ORGQR] = {"orgqr", "ungqr"}, [GPUBLAS_ORMQR] = {"ormqr", "unmqr"},
        [GPUBLAS_SYEVD] = {"syevd"},          [GPUBLAS_GESVD] = {"gesvd"},
        [GPUBLAS_GESVDP] = {"gesvdp"},        [GPUBLAS_GEEV] = {"geev"}};
    void *library = dlopen("libcusolver.so." QUOTE(CUSOLVER_VER_MAJOR), RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(cusolver_problem, sizeof cusolver_problem, "%s", dlerror());
        return;
    }
    cusolver.create = dlsym(library, "cusolverDnCreate");
    cusolver.create_parameters = dlsym(library, "cusolverDnCreateParams");
    cusolver.set_stream = dlsym(library, "cusolverDnSetStream");
    for (gpublas_routine routine = 0; routine < GPUBLAS_ROUTINES; routine++)
        for (gpublas_type type = 0; type < GPUBLAS_TYPES && names[routine][0]; type++) {
            bool is_typed = names[routine][1];
            const char *name = names[routine][is_typed && gpublas_type_is_complex(type)];
            char letter = "SDCZX"[is_typed ? type : GPUBLAS_TYPES];
            cusolver.run[routine][type] = find(library, "cusolverDn", letter, name, "");
            cusolver.measure[routine][type] = find(library, "cusolverDn", letter, name, "_bufferSize");
        }
}

gpublas_status load_cublas(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_cublas);
    return cublas.create ? GPUBLAS_OK : fail(GPUBLAS_FAILED, "%s", cublas_problem);
}

gpublas_status load_cusolver(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_cusolver);
    return cusolver.create ? GPUBLAS_OK : fail(GPUBLAS_FAILED, "%s", cusolver_problem);
}
