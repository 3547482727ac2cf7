#!/usr/bin/env bash
# numpy.sh BACKEND [PYTHON]: NumPy's products, by default in the system's NumPy.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

python=${2:-/usr/bin/python3}
need_modules "$python" numpy
need_backend "$1"
forced "$1" preloaded "$python" "$programs/sources/product.py"
did_the_work "$1" sgemm dgemm ssyrk dsyrk
