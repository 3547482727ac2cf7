#!/usr/bin/env bash
# gpublas report merges the reports of many processes, and refuses what is not one.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need_reports
PATH=$build:$PATH
cd "$scratch"

# line ROUTINE COUNT
line() {
    printf '{"pid": 7, "calls": [{"routine": "%s", "backend": "opencl", "device": "A \\"B\\"", ' "$1"
    printf '"reason": "forced", "count": %s, "seconds": 0.5, "flops": 6e9}]}\n' "$2"
}

{ line sgemm 3 && line dgemm 1; } >first
{ printf '\xef\xbb\xbf' && line sgemm 4 | sed 's/$/\r/'; } >second
gpublas report --json first - <second | tee merged | json_holds '
    [(c["routine"], c["count"], c["seconds"], c["flops"], c["device"]) for c in it["calls"]]
    == [("dgemm", 1, 0.5, 6e9, "A \"B\""), ("sgemm", 7, 1, 12e9, "A \"B\"")]'
prints "$(cat merged)" gpublas report --json merged
ends 0 'for 3 processes' gpublas report first second
ends 0 '^total +8 ' gpublas report first second
ends 0 'caught no call' gpublas report /dev/null

ends 2 'needs a file' gpublas report
ends 1 'missing: No such file' gpublas report missing
ends 1 'Is a directory' gpublas report .
head -c -20 first >short
line zgemm 2 >>short
ends 0 'short: left out 1 cut or damaged report' gpublas report short
printf '\n%s' "$(line cgemm 2)" >>short
ends 0 '^cgemm ' gpublas report short
ends 0 '^sgemm ' gpublas report short
ends 1 'report 1 cannot be read' gpublas report "$library"
ends 1 'report 1 cannot be read' gpublas report - < <(line sgemm '"three"')
ends 1 'not a list' gpublas report - <<<'{"calls": 3}'
ends 1 'newer gpublas' gpublas report - <<<'{"version": 99, "calls": []}'
