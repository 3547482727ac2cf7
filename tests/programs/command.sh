#!/usr/bin/env bash
# The command's help and errors, and its verbs info, check and bench.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

PATH=$build:$PATH
ends 0 '^gpublas [0-9]+\.[0-9]+\.[0-9]+$' gpublas --version
ends 2 '^usage: gpublas VERB' gpublas
ends 2 "'frob' is not a verb" gpublas frob
for verb in run info check bench tune report; do
    ends 0 "^  $verb " gpublas --help
    ends 0 "^usage: gpublas $verb" gpublas "$verb" --help
    ends 0 "^usage: gpublas $verb" gpublas "$verb" -h
    ends 2 "^gpublas: --frob is not an option; see gpublas $verb --help" gpublas "$verb" --frob
done

ends 2 'takes no arguments' gpublas info more
ends 0 '^GPUBLAS_THREADS += 3$' env GPUBLAS_THREADS=3 gpublas info
ends 0 'ignoring GPUBLAS_THREADS=many' env GPUBLAS_THREADS=many gpublas info
GPUBLAS_TRACE=$scratch/'a "b"\c' gpublas info --json | json_holds '
    {plugin["name"] for plugin in it["plugins"]} == {"cublas", "opencl", "clblast", "openblas"}
    and all(plugin["available"] or plugin["cause"] for plugin in it["plugins"])
    and any((row["value"] or "").endswith("a \"b\"\\c") for row in it["settings"])'
# The variables that srun sets for one of many tasks on a node.
SLURM_LOCALID=1 SLURM_STEP_TASKS_PER_NODE='4096(x2)' gpublas info --json | json_holds 'it["threads"] == 1'

ends 2 "'frob' is not a plugin" gpublas check frob
echo 'not a library' >"$scratch/broken.so"
ends 1 '^broken +FAILED' env GPUBLAS_PLUGIN_PATH="$scratch" gpublas check broken
for backend in $(usable_backends); do
    ends 0 "^$backend .*: ok, ([0-9]+) of \\1 cases right" gpublas check "$backend"
done

ends 2 frob gpublas bench frob:10
ends 2 dgemm gpublas bench dgemm:many
ends 2 'needs a value' gpublas bench --seconds
ends 2 'whole number from 1' gpublas bench --turns 0
ends 1 libmissing gpublas bench --seconds 0.01 --against libmissing.so dgemm:16
need_backend openblas
ends 0 'dgemm:40.*openblas' gpublas bench --seconds 0.01 --backend openblas dgemm:40
ends 1 "'frob' is not one of" gpublas bench --backend frob dgemm:40
ends 0 'gpublas openblas .* ok +openblas' gpublas bench --seconds 0.01 --turns 2 --backend openblas --backend host dgemm:40
gpublas bench --csv --seconds 0.01 --turns 2 --backend openblas --against libopenblas.so.0 dgemm:40 ssyrk:30x20:uplo=U,beta=1 |
    python3 -c '
import csv, sys
rows = list(csv.DictReader(sys.stdin, strict=True))
assert [row["case"] for row in rows] == 2 * ["dgemm:40"] + 2 * ["ssyrk:30x20:uplo=U,beta=1"], rows
assert all(None not in (*row, *row.values()) and float(row["seconds"]) > 0 for row in rows), rows
assert rows[0]["backend"] == "openblas", rows'
