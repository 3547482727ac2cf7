#!/usr/bin/env bash
# conformance.sh BACKEND [EFFORT]: the suite with default settings, then with next to no device memory.
# shellcheck source=tests/common.sh
. "$(dirname "$0")/common.sh"

"$build/tests/conformance/conformance" "$@"
if [ "$1" != openblas ]; then
    GPUBLAS_DEVICE_MEMORY=1M GPUBLAS_THREADS=3 "$build/tests/conformance/conformance" "$1"
fi
