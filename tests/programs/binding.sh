#!/usr/bin/env bash
# A call reaches the BLAS that the loader would have chosen, in that library's conventions.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

reference=$system_libraries/blas
need "$reference/libblas.so.3" libblas3
need "$system_libraries/libopenblas64.so.0" libopenblas64-0-pthread
cd "$scratch"
sources=$programs/sources/binding

library() {
    cc -O2 -shared -fPIC "${@:2}" -o "$1"
}
library narrow.so -DVERSION=1 "$sources/module.c" "$reference/libblas.so.3" -Wl,-rpath,"$reference"
library second.so -DVERSION=2 "$sources/module.c" "$reference/libblas.so.3" -Wl,-rpath,"$reference"
library wide.so -DVERSION=1 "$sources/module.c" "$system_libraries/libopenblas64.so.0"
library odd.so "$sources/odd_blas.c"
for case in tail_calls global_later reopened f2c_floats own_batches conjugate_only; do
    preloaded python3 "$sources/host.py" $case || fail $case
done
