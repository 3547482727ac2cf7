#!/usr/bin/env bash
# pkg-config's flags build C and Fortran programs that run with nothing set, whatever the linker's default.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need_backend openblas
need gfortran gfortran
use_installed_tree
cd "$scratch"

prints "$("$build/gpublas" --version)" echo "gpublas $(pkg-config --modversion gpublas)"
for keep in --as-needed --no-as-needed; do
    link_with_gpublas cc -Wl,$keep "$srcdir/examples/row_major_product.c" -o c
    c_product_is_caught ./c
    link_with_gpublas gfortran -Wl,$keep "$programs/sources/product.f90" -o fortran
    fortran_product_is_caught ./fortran
done
