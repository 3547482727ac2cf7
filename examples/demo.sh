#!/usr/bin/env bash
# Run in the build folder: the demo program without gpublas, with it, and with each usable plugin forced.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
info=$(./gpublas info --json)
if [[ $info == *'"auto": null'* ]]; then
    size=1024
    echo "No GPU was found, so everything below runs on the CPU; $PWD/gpublas info says why."
else
    size=4096
fi

# who_ran REPORT
who_ran() {
    grep -o '"backend": "[^"]*", "device": "[^"]*"' "$1" | cut -d'"' -f4,8 | sed 's|"\(.*/\)\?| on |' |
        sort -u | paste -sd,
}

printf '\nsgemm of %s x %s, best of several calls, transfers included\n\n' $size $size
printf '%-18s%9s %9s  %-11s  %s\n' "" seconds GFLOP/s agrees "ran on"
printf '%-18s' "without gpublas"
examples/demo $size "$scratch/product"
for backend in auto $(sed -n 's/.*"name": "\([^"]*\)", "available": true.*/\1/p' <<<"$info"); do
    printf '%-18s' "gpublas, $backend"
    GPUBLAS_REPORT=$scratch/$backend.jsonl ./gpublas run --backend "$backend" examples/demo $size "$scratch/product" |
        tr -d '\n'
    echo "  $(who_ran "$scratch/$backend.jsonl")"
done
printf '\nNow try your own program: %s/gpublas run --report PROGRAM\n' "$PWD"
