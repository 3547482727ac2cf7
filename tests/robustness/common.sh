# shellcheck shell=bash
# What the scripts that use the test device share.
srcdir=${srcdir:-$(dirname "$0")/../..}
# shellcheck source=tests/common.sh
. "$srcdir/tests/common.sh"

[ -e "$build/.libs/gpublas/openblas.so" ] || skip "the test device computes with OpenBLAS, which was not found"

unset "${!TEST_DEVICE_@}" "${!OMPI_@}" "${!MPI_@}" "${!SLURM_@}" OMP_NUM_THREADS
export GPUBLAS_PLUGIN_PATH=$build/tests/robustness/device/.libs OPENBLAS_NUM_THREADS=1
