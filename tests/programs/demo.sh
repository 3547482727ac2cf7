#!/usr/bin/env bash
# The demo runs each usable plugin, and notices a result that differs.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need_backend openblas
"$srcdir/examples/demo.sh" | tee "$scratch/output"
for backend in $(usable_backends); do
    ends 0 "^gpublas, $backend .* yes .* $backend on " cat "$scratch/output"
done
head -c 64 /dev/zero >"$scratch/zeros"
ends 1 ' NO ' examples/demo 4 "$scratch/zeros"
