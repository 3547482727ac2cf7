/* The parts of the clblast plugin. */
#ifndef CLBLAST_BLAST_H
#define CLBLAST_BLAST_H

#include "../clruntime/runtime.h"

#include <clblast_c.h>

enum { PARAMETERS_TEXT_SIZE = 256 };

/* gemm.c */
/* CLBlast keeps padded copies of the operands in scratch memory. */
gpublas_status blast_scratch(gpublas_device *device, const gpublas_op *op, size_t *bytes);
gpublas_status blast_gemm(const clruntime_job *job);
gpublas_status blast_check(CLBlastStatusCode code, const char *action);

/* parameters.c */
bool blast_candidate(const clruntime_traits *traits, gpublas_type type, int index,
                     char text[PARAMETERS_TEXT_SIZE]);
gpublas_status blast_configure(const clruntime_traits *traits, gpublas_type type, const char *text);

#endif
