#!/usr/bin/env bash
# Our OpenCL kernels under Oclgrind, which checks every access and looks for data races.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

command -v oclgrind >/dev/null || skip "oclgrind is not installed"

check() {
    GPUBLAS_BACKEND=opencl XDG_CACHE_HOME=$scratch timeout 600 \
        oclgrind --data-races --check-api --log "$scratch/log" "$caller" "$@" >"$scratch/outcomes"
    [ ! -s "$scratch/log" ] || fail "$(head -n 60 "$scratch/log")"
    if grep -v '^opencl forced' "$scratch/outcomes"; then fail "a call did not run on Oclgrind"; fi
}

check 19 {s,d,c,z}{gemm,trsm,trmm} sgemm_batch zherk sdot ddot
check 67 sgemm dtrsm sdot
