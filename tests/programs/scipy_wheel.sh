#!/usr/bin/env bash
# scipy_wheel.sh BACKEND: the tests of NumPy's and SciPy's wheels.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

"$programs/scipy.sh" "$1" "$wheel_python"
