#!/usr/bin/env bash
# Programs reach the drop-ins in any link order, through the load path and through an alternative's link.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need_backend openblas
use_installed_tree
dropins=$installed_lib/gpublas/blas
cd "$scratch"
# What update-alternatives makes for the BLAS alone.
mkdir alternative
ln -s "$dropins/libblas.so.3" "$dropins/libgpublas.so.0" alternative

# catches ROUTINES COMMAND...
catches() {
    local folder routine
    for folder in "$dropins" "$scratch/alternative"; do
        rm -f "$report"
        GPUBLAS_REPORT=$report R_LD_LIBRARY_PATH=$folder LD_LIBRARY_PATH=$folder "${@:2}" >output || fail "${*:2}: $(cat output)"
        grep -qxE 'true|3 2' output || fail "${*:2} printed $(cat output)"
        for routine in $1; do
            grep -q "\"$routine\"" "$report" || fail "${*:2} has bypassed $folder for $routine"
        done
    done
}

for order in 'lapack blas' 'blas lapack'; do
    cc "$programs/sources/solve.c" -Wl,--no-as-needed -l:"lib${order% *}.so.3" -l:"lib${order#* }.so.3" -o solve
    catches 'dgesv dgemm' ./solve
done

# with PROGRAM PACKAGE ROUTINES ARGUMENT...
with() {
    if command -v "$1" >/dev/null; then catches "$3" "$1" "${@:4}"; else echo "SKIP: $1 is missing; install $2"; fi
}
with octave-cli octave 'dgemm dgetrf dgesvd dsyev dgeevx' --norc --no-history --quiet "$programs/sources/algebra.m"
with Rscript r-base-core 'dgemm dgesv dgesdd dsyevr dgeev' --vanilla "$programs/sources/algebra.R"
need_modules /usr/bin/python3 numpy
catches dgesv /usr/bin/python3 -c 'import numpy; print(str(numpy.linalg.solve([[2]], [6])[0] == 3).lower())'
