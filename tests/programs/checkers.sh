#!/usr/bin/env bash
# gpublas check and bench reject wrong results.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

PATH=$build:$PATH
cc -O2 -shared -fPIC "$programs/sources/wrong_blas.c" -o "$scratch/wrong.so"
for case in dgemm:5 dgemm:700 dgemm_batch:9:batch=30,groups=3 strsm:300 sdot:1000 sgesv:3 sgesv:"${LARGEST_SYSTEM:-4096}"x1; do
    ends 1 ' wrong' gpublas bench --seconds 1e-9 --alone --against "$scratch/wrong.so" "$case"
done

need_backend openblas
ends 1 'dgemm.*: wrong result' env GPUBLAS_CPU_LIBRARY="$scratch/wrong.so" gpublas check openblas

export GPUBLAS_PLUGIN_PATH=$build/tests/robustness/device/.libs
need "$GPUBLAS_PLUGIN_PATH/testdevice.so" libcmocka-dev
ends 0 ' ok ' gpublas bench --seconds 0.001 --alone --kernel testdevice dgemm:64
ends 1 ' wrong ' env TEST_DEVICE_GARBLES=1 gpublas bench --seconds 0.001 --alone --kernel testdevice dgemm:64
ends 1 'dgesv.*: done by host instead \(inaccurate\)' env TEST_DEVICE_GARBLES=1 gpublas check testdevice
