# shellcheck shell=bash
# What the tests that run whole programs share.
# shellcheck source=tests/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

programs=$srcdir/tests/programs
system_libraries=/usr/lib/$(uname -m)-linux-gnu
report=$scratch/report.jsonl
export programs system_libraries report PYTHONDONTWRITEBYTECODE=1

# need COMMAND_OR_FILE PACKAGE
need() {
    [ -e "$1" ] || command -v "$1" >/dev/null || skip "$1 is missing; install $2"
}

need_backend() {
    [[ " $(usable_backends) " == *" $1 "* ]] || skip "the $1 plugin was not built, or has no device here"
}

# forced BACKEND COMMAND...: every call goes to the backend, and into $report.
forced() {
    GPUBLAS_BACKEND=$1 GPUBLAS_REPORT=$report "${@:2}"
}

preloaded() {
    "$build/gpublas" run "$@"
}

# did_the_work BACKEND ROUTINE...: checks $report, and starts a new one.
did_the_work() {
    python3 "$programs/did_the_work.py" "$report" "$@"
    rm "$report"
}

# in_parallel FUNCTION ARGUMENT...: a call for each argument. Fails if any does.
in_parallel() {
    local argument job jobs=() status=0
    for argument in "${@:2}"; do
        "$1" "$argument" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job" || status=$?
    done
    return "$status"
}
