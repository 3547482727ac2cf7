#!/usr/bin/env bash
# The LAPACK suite on the test device, and on cuBLAS where that can run.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

for backend in testdevice cublas; do
    for memory in '' 1M; do
        GPUBLAS_DEVICE_MEMORY=$memory timeout 300 "$build/tests/conformance/lapack" $backend ||
            [ "$?,$backend" = 77,cublas ]
    done
done
