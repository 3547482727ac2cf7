# shellcheck shell=bash
# What the tests under MPI share. Their first argument is the backend.
# shellcheck source=tests/programs/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

backend=$1
need mpirun.openmpi openmpi-bin
need_backend "$backend"
cd "$scratch" || exit

# The ranks are all on this machine, and may outnumber its cores.
on_four_ranks() {
    OPENBLAS_NUM_THREADS=1 forced "$backend" mpirun.openmpi -n 4 --allow-run-as-root --oversubscribe \
        --mca btl self,vader --mca mpi_yield_when_idle 1 "$build/gpublas" run "$@"
    [ "$(grep -c "\"backend\": \"$backend\"" "$report")" = 4 ] || fail "not every rank used $backend: $(cat "$report")"
}
