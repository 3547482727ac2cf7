#!/usr/bin/env bash
# hpl.sh BACKEND: HPL and the rest of the HPC Challenge on four ranks.
# shellcheck source=tests/programs/mpi.sh
. "$(dirname "$0")/mpi.sh"

need hpcc hpcc
# The order and the block size are on lines 6 and 8.
need /usr/share/doc/hpcc/examples/_hpccinf.txt "hpcc with its documentation"
sed '6s/^[0-9]*/600/; 8s/^[0-9]*/128/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
on_four_ranks hpcc
ends 0 '^\|\|Ax-b\|\|.*PASSED' cat hpccoutf.txt
ends 0 '^Success=1$' cat hpccoutf.txt
did_the_work "$backend" dgemm dtrsm
