/* cuBLAS and cuSOLVER, which are loaded and not linked. A program that only has its pointers located then
 * gets neither, and a helper can load them while the driver starts. */
#ifndef GPUBLAS_CUBLAS_LIBRARIES_H
#define GPUBLAS_CUBLAS_LIBRARIES_H

#include <cublas_v2.h>
#include <gpublas/plugin.h>

/* Both libraries' functions return a status, for which 0 is success. */
typedef int library_function();

struct cublas {
    __typeof__(cublasCreate) *create;
    __typeof__(cublasSetStream) *set_stream;
    __typeof__(cublasSetWorkspace) *set_workspace;
    __typeof__(cublasSetMathMode) *set_math_mode;
    __typeof__(cublasSetPointerMode) *set_pointer_mode;
    __typeof__(cublasGetStatusString) *status_string;
    /* A routine's four functions differ only in what their pointers point to. */
    library_function *routines[GPUBLAS_ROUTINES][GPUBLAS_TYPES];
    library_function *strided_gemm[GPUBLAS_TYPES], *listed_gemm[GPUBLAS_TYPES];
};

struct cusolver {
    library_function *create, *create_parameters, *set_stream;
    library_function *run[GPUBLAS_ROUTINES][GPUBLAS_TYPES], *measure[GPUBLAS_ROUTINES][GPUBLAS_TYPES];
};

/* Each is filled in once its loading function has succeeded. */
extern struct cublas cublas;
extern struct cusolver cusolver;

gpublas_status load_cublas(void);
gpublas_status load_cusolver(void);

#endif
