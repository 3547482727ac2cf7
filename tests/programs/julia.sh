#!/usr/bin/env bash
# julia.sh BACKEND: Julia loads gpublas through libblastrampoline. JULIA names the program.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

julia=${JULIA:-julia}
need "$julia" "Julia, or name it in JULIA"
need_backend "$1"
use_installed_tree
prints true "$julia" --startup-file=no "$programs/sources/algebra.jl"
prints true forced "$1" "$julia" --startup-file=no -L "$installed_lib/gpublas/gpublas.jl" "$programs/sources/algebra.jl"
for routine in dgesdd dsyevr dgeevx; do
    grep -q "\"$routine\"" "$report" || fail "$routine was not caught"
done
did_the_work "$1" dgemm dsyrk ddot
