# shellcheck shell=bash
# What the scripts that use the test device share.
srcdir=${srcdir:-$(dirname "$0")/../..}
# shellcheck source=tests/common.sh
. "$srcdir/tests/common.sh"

[ -e "$build/.libs/gpublas/openblas.so" ] || skip "the test device computes with OpenBLAS, which was not found"

unset "${!TEST_DEVICE_@}" "${!OMPI_@}" "${!MPI_@}" "${!SLURM_@}" OMP_NUM_THREADS
export GPUBLAS_PLUGIN_PATH=$build/tests/robustness/device/.libs OPENBLAS_NUM_THREADS=1
caller=$build/tests/robustness/caller

finish() {
    local status=$?
    ! cat "$scratch/breaches" 2>/dev/null || status=1
    rm -rf "$scratch"
    exit $status
}
trap finish EXIT

# expect OUTCOME WARNING [NAME=VALUE...]: one product under these settings. The outcome is a pattern for
# "backend reason devices". Stderr must be one line that holds the warning, or empty if that is.
expect() {
    local outcome
    outcome=$(timeout 120 env "${@:3}" "$caller" 2>"$scratch/stderr") || fail "${*:3}: $(cat "$scratch/stderr")"
    # shellcheck disable=SC2053 # a pattern is wanted
    [[ $outcome == $1 ]] || fail "${*:3}: got '$outcome', not '$1'; $(cat "$scratch/stderr")"
    if [ -z "$2" ]; then
        [ ! -s "$scratch/stderr" ]
    else
        [ "$(wc -l <"$scratch/stderr")" = 1 ] && grep -qF -- "$2" "$scratch/stderr"
    fi || fail "${*:3}: expected '$2' on stderr, not: $(cat "$scratch/stderr")"
}
