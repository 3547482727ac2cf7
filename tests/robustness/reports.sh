#!/usr/bin/env bash
# The report and the trace: hostile text, decimal commas, many processes, and paths that cannot be written.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

export GPUBLAS_BACKEND=testdevice
if localedef -i de_DE -f UTF-8 "$scratch/de_DE.UTF-8" 2>/dev/null; then
    in_german=("LOCPATH=$scratch" LC_ALL=de_DE.UTF-8)
    expect 'testdevice forced 1' '' "${in_german[@]}" GPUBLAS_DEVICE_MEMORY=1.5G
else
    in_german=()
    echo "SKIP: decimal commas need the locales package"
fi

cd "$scratch"
processes=()
for _ in {1..12}; do
    env "${in_german[@]}" GPUBLAS_REPORT=report.json GPUBLAS_TRACE=trace.json \
        TEST_DEVICE_NAME=$'"\\ %s\n\t\x01 \xff\xc3 \xc3\xa9' timeout 120 "$caller" 60 dgemm dgemm strsm >/dev/null &
    processes+=($!)
done
for process in "${processes[@]}"; do wait "$process"; done
python3 - <<'END'
import json

with open("report.json", encoding="utf-8") as lines:
    reports = [json.loads(line) for line in lines]
pids = {report["pid"] for report in reports}
assert len(reports) == len(pids) == 12
for report in reports:
    gemm, trsm = report["calls"]
    assert (gemm["routine"], gemm["count"], gemm["flops"]) == ("dgemm", 2, 4 * 60**3)
    assert (trsm["routine"], trsm["backend"], trsm["reason"]) == ("strsm", "testdevice", "forced")
    assert gemm["device"] == '"\\ %s\n\t\x01 \xff\xc3 \xe9' and gemm["seconds"] > 0

with open("trace.json", encoding="utf-8") as trace:
    spans = [event for event in json.load(trace)["traceEvents"] if event["ph"] == "X"]
assert all(span["dur"] >= 0 for span in spans)
for pid in pids:
    assert {span["name"] for span in spans if span["pid"] == pid} >= {"pack", "upload", "gemm", "download", "commit"}
END

GPUBLAS_REPORT=' StdErr ' "$caller" 2>&1 | grep -E '^dgemm .* testdevice +forced +Test device$'
for what in report trace; do
    for path in /nowhere/file "$scratch" /dev/full; do
        expect 'testdevice forced 1' "cannot write the $what to $path" "GPUBLAS_${what^^}=$path"
    done
done
mkfifo pipe
expect 'testdevice forced 1' 'nobody is reading it' GPUBLAS_REPORT=pipe
printf '{"version": 1, "pi' >cut.json
expect 'testdevice forced 1' '' GPUBLAS_REPORT=cut.json
tail -n 1 cut.json | python3 -m json.tool >/dev/null
echo precious >notes
expect 'testdevice forced 1' 'holds something else' GPUBLAS_TRACE=notes
[ "$(cat notes)" = precious ] || fail "the trace damaged another file"
