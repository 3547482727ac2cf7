#!/usr/bin/env bash
# lapack.sh [ROUTINE...]: the LAPACK suite on the test device, and on cuBLAS where that can run. Devices without
# steps only solve.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

suite() {
    timeout 600 "$build/tests/conformance/lapack" "$@" || [[ $? = 77 && $1 != testdevice ]]
}

for backend in testdevice cublas; do
    suite $backend 1 "$@"
    GPUBLAS_DEVICE_MEMORY=1M suite $backend 1 "$@"
done
TEST_DEVICE_NO_STEPS=1 suite testdevice 1 getrs potrs trtrs
