#!/usr/bin/env bash
# numpy_wheel.sh BACKEND: the wheel has a private BLAS, with other names and 64-bit integers.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

"$programs/numpy.sh" "$1" "$wheel_python"
