#!/usr/bin/env bash
# scipy.sh BACKEND [PYTHON]: NumPy's and SciPy's own BLAS and linear algebra tests. Any that fails with the
# backend forced must fail without gpublas too. With pytest-xdist, PYTEST_ADDOPTS='-n 8' runs them in parallel.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

python=${2:-/usr/bin/python3}
need_modules "$python" numpy scipy pytest hypothesis
need_backend "$1"
cd "$scratch"
touch pytest.ini
core=$("$python" -c 'import numpy; print("numpy.core" if numpy.__version__ < "2" else "numpy._core")')

# failures NAME PYTEST...: lists the tests that fail. Status 1 only says that some did.
failures() {
    "${@:2}" -q -rfE --tb=short -c pytest.ini -W ignore -m 'not slow and not xslow' \
        -k 'not test_multiarray or Dot or Matmul or Inner or Vdot or dot or matmul' \
        --pyargs numpy.linalg "$core.tests.test_multiarray" scipy.linalg >"$1.log" 2>&1 ||
        [ $? = 1 ] || fail "pytest did not finish: $(tail -n 60 "$1.log")"
    echo "$1: $(tail -n 1 "$1.log")" >&2
    sed -nE '/^(FAILED|ERROR) /{s/ - .*//;p}' "$1.log" | sort
}

failures forced forced "$1" preloaded "$python" -m pytest >forced.list
if [ -s forced.list ]; then
    failures plain "$python" -m pytest --last-failed >plain.list
    diff plain.list forced.list || fail "these fail only with gpublas: $(sed -n '/^=/,$p' forced.log)"
fi
did_the_work "$1" {s,d,c,z}{gemm,syrk,trsm} {s,d}dot
