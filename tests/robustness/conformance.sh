#!/usr/bin/env bash
# conformance.sh [SETUP...]: the conformance suite on the test device. A setup is plain, tiled or shared.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

declare -A settings=(
    [plain]=''
    [tiled]='TEST_DEVICE_NO_STEPS=1 GPUBLAS_DEVICE_MEMORY=1M GPUBLAS_THREADS=3'
    [shared]='TEST_DEVICE_GFLOPS=1,3,2 GPUBLAS_THREADS=4'
)
[ $# -gt 0 ] || set -- plain tiled shared
for setup in "$@"; do
    # shellcheck disable=SC2086 # one word for each setting
    env ${settings[$setup]} timeout 900 "$build/tests/conformance/conformance" testdevice
done
