/* All eigenvalues and eigenvectors of a Hermitian matrix: syev, syevd, heev and heevd. */
#include "lapack/hermitian.h"

static struct description describe(const struct call *call) {
    return describe_hermitian(call, amount(call, ARG_n), 0);
}

static void run(struct job *job, const struct call *call) {
    struct input a = upload_hermitian(job, call);
    commit_spectrum(job, call, diagonalize(job, a.device, a.norm));
}

DRIVER(syevd);
