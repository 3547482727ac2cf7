#!/usr/bin/env bash
# scalapack.sh BACKEND: the PBLAS level-3 and LU testers on four ranks.
# shellcheck source=tests/programs/mpi.sh
. "$(dirname "$0")/mpi.sh"

testers=$system_libraries/scalapack/openmpi-tests
need "$testers/xdlu" scalapack-mpi-test
cp "$testers"/LU.dat "$testers"/PBLAS/P?BLAS3TST.dat .

for type in s d c z; do
    on_four_ranks "$testers/PBLAS/${type}pb3tst" >output
    # The summary has a row for each routine: tests, passed, failed, skipped.
    awk '$1 == "|" && $2 ~ /^P[SDCZ]/ { rows++; bad += $3 != $4 } END { exit bad || rows < 8 }' output ||
        fail "${type}pb3tst: $(tail -n 30 output)"
    did_the_work "$backend" "$type"{gemm,trsm}

    on_four_ranks "$testers/x${type}lu" >output
    ends 0 ' [1-9][0-9]* tests completed and passed' cat output
    ends 0 ' 0 tests completed and failed' cat output
    did_the_work "$backend" "$type"{gemm,trsm}
done
