# shellcheck shell=bash
# What the tests that run whole programs share.
# shellcheck source=tests/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

programs=$srcdir/tests/programs
system_libraries=/usr/lib/$(uname -m)-linux-gnu
report=$scratch/report.jsonl
export programs system_libraries report PYTHONDONTWRITEBYTECODE=1

# need COMMAND_OR_FILE PACKAGE
need() {
    [ -e "$1" ] || command -v "$1" >/dev/null || skip "$1 is missing; install $2"
}

need_backend() {
    [[ " $(usable_backends) " == *" $1 "* ]] || skip "the $1 plugin was not built, or has no device here"
}

# forced BACKEND COMMAND...: every call goes to the backend, and into $report.
forced() {
    GPUBLAS_BACKEND=$1 GPUBLAS_REPORT=$report "${@:2}"
}

preloaded() {
    "$build/gpublas" run "$@"
}

# did_the_work BACKEND ROUTINE...: checks $report, and starts a new one.
did_the_work() {
    python3 "$programs/did_the_work.py" "$report" "$@"
    rm "$report"
}

# in_parallel FUNCTION ARGUMENT...: a call for each argument. Fails if any does.
in_parallel() {
    local argument job jobs=() status=0
    for argument in "${@:2}"; do
        "$1" "$argument" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job" || status=$?
    done
    return "$status"
}

# Sets $installed_bin and $installed_lib to the tree that make check installs, which is not at its prefix.
use_installed_tree() {
    [ -d "$build/tests/installed" ] || fail "there is no installed tree; run make check"
    installed_bin=$(find "$build/tests/installed" -type f -name gpublas -printf %h)
    installed_lib=$(find "$build/tests/installed" -name libgpublas.so -printf %h)
    export installed_bin installed_lib PKG_CONFIG_PATH=$installed_lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}

# link_with_gpublas COMPILER ARGUMENT...
link_with_gpublas() {
    # shellcheck disable=SC2046 # a list of words
    "$@" $(pkg-config --cflags --libs gpublas) -lm
}

# prints TEXT COMMAND...
prints() {
    local output
    output=$("${@:2}") || fail "${*:2} exited with $?: $output"
    [ "$output" = "$1" ] || fail "${*:2} printed '$output', not '$1'"
}

# need_modules PYTHON MODULE...
need_modules() {
    local module
    for module in "${@:2}"; do
        "$1" -c "import $module" 2>/dev/null || skip "$1 does not have $module"
    done
}

# ./bootstrap check makes this environment, with the wheels from PyPI.
export wheel_python=${WHEEL_PYTHON:-$build/wheels/bin/python}

exports_of() {
    nm -D --defined-only "$@" | awk 'NF == 3 { sub(/@.*/, "", $3); print $3 }' | sort -u
}

# ends STATUS PATTERN COMMAND...: the command exits so, and a line of its output matches.
ends() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    [ "$status" = "$1" ] || fail "${*:3} exited with $status, not $1: $output"
    grep -qE -- "$2" <<<"$output" || fail "${*:3} did not print '$2': $output"
}

# json_holds EXPRESSION: Python, about the JSON on standard input as `it`.
json_holds() {
    python3 -c 'import json, sys; it = json.load(sys.stdin); assert eval(f"({sys.argv[1]})"), it' "$1"
}

need_reports() {
    "$build/gpublas" report /dev/null &>/dev/null || skip "gpublas was built without Jansson, so it reads no reports"
}

# A program that was built from examples/row_major_product.c, or from sources/product.f90, goes through gpublas.
c_product_is_caught() {
    prints '[[11, 16], [13, 18]]' forced openblas "$@"
    did_the_work openblas sgemm
}

fortran_product_is_caught() {
    prints '11 13 16 18 58' forced openblas "$@"
    did_the_work openblas dgemm
}

# right_both_ways BACKEND COMMAND...: one of sources/algebra.*, without gpublas and then with it.
right_both_ways() {
    need_backend "$1"
    prints true "${@:2}"
    prints true forced "$1" preloaded "${@:2}"
    did_the_work "$1" dgemm dsyrk
}
