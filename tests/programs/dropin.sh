#!/usr/bin/env bash
# With only the drop-ins' folder on the link and load paths, -lblas and -lcblas programs use gpublas.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need_backend openblas
need gfortran gfortran
use_installed_tree
dropins=$installed_lib/gpublas/blas
reference=$system_libraries/blas
cd "$scratch"

with_dropins() {
    env LD_LIBRARY_PATH="$dropins" "$@"
}

for keep in --as-needed --no-as-needed; do
    for name in blas cblas; do
        # shellcheck disable=SC2046 # a list of words
        cc -Wl,$keep $(pkg-config --cflags openblas) "$srcdir/examples/row_major_product.c" -L"$dropins" -l$name -o c
        c_product_is_caught with_dropins ./c
    done
    gfortran -Wl,$keep "$programs/sources/product.f90" -L"$dropins" -lblas -o fortran
    fortran_product_is_caught with_dropins ./fortran
done

need "$reference/xdcblat3" libblas-test
for name in blas cblas; do
    mapfile -t loaded < <(with_dropins ldd "$dropins/lib$name.so.3" | awk '/blas/ { print $3 }')
    prints '' comm -23 <(exports_of "$reference/libblas.so.3") <(exports_of "$dropins/lib$name.so.3" "${loaded[@]}")
done

# Programs that were linked against the reference library.
gfortran "$programs/sources/product.f90" "$reference/libblas.so.3" -o fortran
fortran_product_is_caught with_dropins ./fortran
gfortran "$programs/sources/reference_extras.f90" "$reference/libblas.so.3" -o extras
prints "$(LD_LIBRARY_PATH=$reference ./extras)" with_dropins ./extras
forced openblas with_dropins "$reference/xdcblat3" <"$reference/din3" >output
did_the_work openblas dgemm dtrsm
# Newer testers add gemmtr, whose errors OpenBLAS reports under another name.
prints 18 grep -c '[^r ] *PASSED THE' output
