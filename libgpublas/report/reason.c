#include "report/reason.h"

const struct reason_text reasons[REASONS] = {
    [REASON_NONE] = {"", ""},
    [REASON_FORCED] = {"forced", "the backend was named"},
    [REASON_MIN_SIZE] = {"min_size", "GPUBLAS_MIN_SIZE decided"},
    [REASON_FASTER] = {"faster", "the cost model expected this backend to be the fastest"},
    [REASON_TRIAL] = {"trial", "a close second was tried, to measure it"},
    [REASON_RESIDENT] = {"resident", "an operand was in CUDA memory"},
    [REASON_SMALL] = {"small", "too small for a GPU to help"},
    [REASON_TRIVIAL] = {"trivial", "nothing to multiply"},
    [REASON_NOT_STARTED] = {"not_started", "the work so far would not repay starting a GPU"},
    [REASON_STARTING] = {"starting", "the GPU was still starting"},
    [REASON_NO_GPU] = {"no_gpu", "no plugin has a usable GPU; gpublas info says why"},
    [REASON_BUSY] = {"busy", "other threads held the GPU, and the host was faster than waiting"},
    [REASON_EXCLUSIVE] =
        {"exclusive",
         "the GPU admits one process, and the program may want it; naming a backend overrides this"},
    [REASON_ROUNDING] = {"rounding", "the caller had set a directed rounding mode"},
    [REASON_UNAVAILABLE] = {"unavailable", "the named backend cannot run; gpublas info says why"},
    [REASON_UNSUPPORTED] = {"unsupported", "the backend lacks this routine, option or precision"},
    [REASON_FAULT] = {"fault", "the device failed, and the host finished the call"},
    [REASON_MEMORY] = {"memory", "the operands did not fit the device's memory"},
    [REASON_NOT_FINITE] = {"not_finite", "a NaN or Inf in the data needed the host's care"},
    [REASON_SINGULAR] =
        {"singular",
         "the matrix was singular or indefinite, or its rank unclear, so the host redid the call"},
    [REASON_BADLY_SCALED] =
        {"badly_scaled", "a matrix was zero, or too near underflow or overflow for a result to be checked"},
    [REASON_INACCURATE] = {"inaccurate", "the device's result failed its check, so the host redid the call"},
    [REASON_REMEDIED] = {"remedied",
                         "the device's first result failed its check, and a second method passed"},
};
