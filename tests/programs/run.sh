#!/usr/bin/env bash
# gpublas run stands in for the program: arguments, input, status and signals pass through it.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

# shellcheck disable=SC2016 # the programs expand their own variables
passes_through() {
    local run=("$build/gpublas" run "$@") signal pid status
    prints '<a b><><--report><*>' "${run[@]}" printf '<%s>' 'a b' '' --report '*'
    prints input "${run[@]}" cat <<<input
    ends 42 '^ended$' "${run[@]}" sh -c 'echo ended; exit 42'
    ends 127 'No such file' "${run[@]}" "$scratch/missing"
    ends 126 'Permission denied' "${run[@]}" "$srcdir/LICENSE"
    prints "$(realpath "$build")/.libs/libgpublas.so.0:libm.so.6" env LD_PRELOAD=libm.so.6 "${run[@]}" printenv LD_PRELOAD
    prints host "${run[@]}" --backend host printenv GPUBLAS_BACKEND
    # Death by a signal, which a shell cannot tell from an exit status.
    prints -15 python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' "${run[@]}" sh -c 'kill $$'
    for signal in TERM USR1; do
        "${run[@]}" bash -c 'trap "exit 7" $0; echo >"$1"; for _ in {1..600}; do sleep 0.1; done' $signal "$scratch/ready" &
        pid=$! status=0
        read -r <"$scratch/ready"
        kill -$signal $pid
        wait $pid || status=$?
        [ $status = 7 ] || fail "SIG$signal did not reach the program: status $status"
    done
}

mkfifo "$scratch/ready"
ends 2 'needs a program' preloaded
passes_through
echo 'int main(void) { return 0; }' | cc -x c -fsanitize=address - -o "$scratch/sanitized" 2>/dev/null || echo "SKIP: AddressSanitizer is missing"
[ ! -e "$scratch/sanitized" ] || prints '' preloaded "$scratch/sanitized"

need_reports
ends 2 'cannot read back' env GPUBLAS_REPORT="$scratch/ready" "$build/gpublas" run --report true
passes_through --report
ends 0 'caught no call' preloaded --report true
need_backend openblas
ends 0 '^sgemm .* openblas +forced' preloaded --report --backend openblas "$build/examples/demo" 64 "$scratch/product"
