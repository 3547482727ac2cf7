#!/usr/bin/env bash
# The files that released versions wrote still open, whole.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

PATH=$build:$PATH
mkdir -p "$XDG_CONFIG_HOME/gpublas"
cp "$programs/released/profile-1" "$XDG_CONFIG_HOME/gpublas/profile"
gpublas info --json 2>"$scratch/stderr" | json_holds 'it["profile"]'
prints '' cat "$scratch/stderr"
gpublas tune --seconds 1 >/dev/null
prints "$(grep -A4 'A CPU' "$programs/released/profile-1")" grep -A4 'A CPU' "$XDG_CONFIG_HOME/gpublas/profile"

need_reports
gpublas report --json "$programs/released/report-1.jsonl" | json_holds '
    sorted(call["reason"] for call in it["calls"]) == ["cuda_unstarted", "exiting", "forced", "forced", "forked", "loader"]'
ends 0 'for 5 processes' gpublas report "$programs/released/report-1.jsonl"
