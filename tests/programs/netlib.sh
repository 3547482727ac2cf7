#!/usr/bin/env bash
# netlib.sh BACKEND: Netlib's Fortran and CBLAS testers of levels 1 and 3, error exits included.
#   BLAS_TESTERS  the folder of the testers and their input files
#   BLAS_LIBS     the load path that supplies libblas.so.3, and libgfortran where the system has none
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

backend=$1
testers=$(realpath -m "${BLAS_TESTERS:-$system_libraries/blas}")
need "$testers/xblat3d" libblas-test
need_backend "$backend"
export LD_LIBRARY_PATH=${BLAS_LIBS:-$testers}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
cd "$scratch"

# passes TESTER INPUT PASSES ROUTINE...: the testers exit with 0 whatever they find, so their output is read.
passes() {
    local output=$1.out report=$scratch/$1.jsonl
    # The Fortran testers of level 3 write to the file that their input names.
    sed "1s/^'.blat3.out'/'$1.summary'/" "$2" | forced "$backend" preloaded "$testers/$1" >"$output" 2>&1 ||
        fail "$1 did not finish: $(cat "$output")"
    [ ! -e "$1.summary" ] || cat "$1.summary" >>"$output"
    if grep -E 'FAIL|FATAL|SUSPECT|ABANDONED|\*\*\*\*\*|gpublas' "$output" ||
        [ "$(grep -cE -- '- PASS -|PASSED THE' "$output")" -lt "$3" ]; then
        fail "$1: $(cat "$output")"
    fi
    did_the_work "$backend" "${@:4}" | sed "s/^/$1 passed; /"
}

test_type() {
    local type=$1 routines=("$1"{gemm,symm,syrk,syr2k,trmm,trsm})
    if [[ $type == [sd] ]]; then
        passes "xblat1$type" /dev/null 10 "${type}dot"
        passes "x${type}cblat1" /dev/null 10 "${type}dot"
    else
        routines+=("$type"{hemm,herk,her2k})
    fi
    # A routine passes once for its error exits, and once for each layout.
    passes "xblat3$type" "$testers/${type}blat3.in" $((2 * ${#routines[@]})) "${routines[@]}"
    passes "x${type}cblat3" "$testers/${type}in3" $((3 * ${#routines[@]})) "${routines[@]}"
}

in_parallel test_type s d c z
