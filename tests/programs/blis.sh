#!/usr/bin/env bash
# GPUBLAS_CPU_LIBRARY puts BLIS in OpenBLAS's place.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need "$system_libraries/libblis.so.4" libblis4-pthread
need_backend openblas
export GPUBLAS_CPU_LIBRARY=libblis.so.4
ends 0 'libblis.so.4: ok' "$build/gpublas" check openblas
"$build/examples/demo" 200 "$scratch/product"
forced openblas preloaded "$build/examples/demo" 200 "$scratch/product"
ends 0 'calls on libblis.so.4:' did_the_work openblas sgemm
