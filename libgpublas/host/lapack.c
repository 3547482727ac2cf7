#include "host/lapack.h"

#include "host/run.h"

#include <stdlib.h>

void host_lapack(const struct binding *binding, const struct call *call) {
    if (!binding->function) {
        log_line("%s needs a LAPACK library with %d-bit integers; link the program with one",
                 signature_name(call->signature, call->type).text, call->wide ? 64 : 32);
        abort();
    }
    host_call_fortran(binding->function, call->signature, call->type, call->at);
}
