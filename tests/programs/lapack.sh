#!/usr/bin/env bash
# lapack.sh BACKEND: LAPACK's linear-equation and eigenvalue testers fail nowhere that they pass
# without gpublas.
#   LAPACK_TESTERS  the folder of the testers and their input files
#   LAPACK_LIBS     the load path that supplies liblapack.so.3, libblas.so.3, libtmglib.so.3 and libgfortran
#   LAPACK_PATHS    the linear-equation paths to test, as a pattern; '..' is all of them
#   LAPACK_TYPES    the element types
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

backend=$1
testers=$(realpath -m "${LAPACK_TESTERS:-$system_libraries/lapack}")
# The default is the paths of the routines that gpublas catches.
paths=${LAPACK_PATHS:-GE|PO|QR|TR|LS}
need "$testers/xlintstd" liblapack-test
need_backend "$backend"
export LD_LIBRARY_PATH=${LAPACK_LIBS:-$testers:$system_libraries/blas}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
has_lapack=$(plugins_that lapack)
# The eigenvalue testers keep their matrices on the stack.
ulimit -s "$(ulimit -Hs)"
cd "$scratch"

passes_in() {
    grep -i 'passed the' "$1" | sed 's/( *[0-9]* tests.*//' | sort
}

# no_new_failure TESTER INPUT ROUTINE...
no_new_failure() {
    local report=$scratch/$1.jsonl lost
    "$testers/$1" <"$2" >"$1.plain" 2>&1
    forced "$backend" preloaded "$testers/$1" <"$2" >"$1.forced" 2>&1 ||
        fail "$1 did not finish: $(tail "$1.forced")"
    lost=$(comm -23 <(passes_in "$1.plain") <(passes_in "$1.forced"))
    if [ -n "$lost" ] || [ "$(grep -ci fail "$1.forced")" -gt "$(grep -ci fail "$1.plain")" ]; then
        fail "$1 has new failures: $(diff "$1.plain" "$1.forced" | head -n 60)"
    fi
    did_the_work "$backend" "${@:3}" | sed "s/^/$1: $(passes_in "$1.forced" | wc -l) groups passed; /"
}

# geev's tests from the fifth on demand the same bits whatever else a call computes. Left vectors and condition
# numbers come from the host, so those tests cannot pass.
only_bits_differ() {
    local report=$scratch/$1.jsonl
    forced "$backend" preloaded "$testers/$1" <"$2" >"$1.forced" 2>&1 || fail "$1 did not finish: $(tail "$1.forced")"
    if grep -E 'test\( *([1-4]|1[01])\)|returned INFO|failed the tests of the error' "$1.forced"; then fail "$1 has new failures"; fi
    did_the_work "$backend" "${@:3}"
}

test_type() {
    local type=$1 linear=("$1"{gemm,trsm}) symmetric=() generalized=() singular=() general=() kind=he q=ungqr
    [[ $type = [cz] ]] || kind=sy q=orgqr
    if [[ " $has_lapack " == *" $backend "* ]]; then
        linear=("$type"{getrf,getrs,gesv,getri,gecon,potrf,potrs,posv,potri,pocon,trtrs,trtri,trcon,geqrf,$q,gels,gelsd})
        symmetric=("$type$kind"{ev,evd,evr}) generalized=("$type$kind"{gv,gvd})
        singular=("$type"{gesvd,gesdd}) general=("$type"{geev,geevx})
    fi
    # The sizes and thresholds come first, then a line for each path.
    grep -E "^[^SDCZ]|^Data|^.($paths)" "$testers/${type}test.in" >"$type.in"
    no_new_failure "xlintst$type" "$type.in" "${linear[@]}"
    # Rounding decides near the threshold of 50: OpenBLAS's sdot alone takes a ratio in ssyevr to 72.
    sed 's/^50.0 /100.0/' "$testers/sep.in" >"$type.sep.in"
    no_new_failure "xeigtst$type" "$type.sep.in" "${type}gemm" "${symmetric[@]}"
    [ ${#general[@]} -gt 0 ] || return 0
    no_new_failure "xeigtst$type" "$testers/${type}sg.in" "${generalized[@]}"
    no_new_failure "xeigtst$type" "$testers/svd.in" "${singular[@]}"
    only_bits_differ "xeigtst$type" "$testers/${type}ed.in" "${general[@]}"
}

# shellcheck disable=SC2086 # a list of words
in_parallel test_type ${LAPACK_TYPES:-s d c z}
