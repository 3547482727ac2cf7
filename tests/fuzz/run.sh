#!/usr/bin/env bash
# run.sh FOLDER RUNS: builds the libFuzzer targets in the folder, and runs each from a fixed seed.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
cd "$1"

flags=(-g -O1 -std=gnu11 -D_GNU_SOURCE -I"$root/include" -I"$root/libgpublas" -fno-sanitize-recover=all
    '-fsanitize=fuzzer,address,undefined')
clang "${flags[@]}" -c "$root"/libgpublas/{base/*,backends/plugins}.c \
    "$root"/libgpublas/{call/routine,route/rules}.c

declare -A examples=(
    [options]='3 1.5 GiB'
    [rules]='cublas, sdot=host,gemm_batch=auto'
    [profile]=$'# comment\nversion = 1\n[host]\ndevice_start_ms = 300\n[opencl A GPU]\nkey = a b\n \xef\xbb\xbf = 1\n'
)
for target in "${!examples[@]}"; do
    clang "${flags[@]}" "$root/tests/fuzz/$target.c" ./*.o -lltdl -o "$target"
    rm -rf corpus
    mkdir corpus
    printf %s "${examples[$target]}" >corpus/example
    GPUBLAS_LOG=off "./$target" -seed=1 -runs="$2" -max_len=1200 corpus 2>"$target.log" || {
        tail -n 40 "$target.log"
        exit 1
    }
    echo "$target: $(grep DONE "$target.log")"
done
