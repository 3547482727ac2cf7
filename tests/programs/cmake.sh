#!/usr/bin/env bash
# CMake finds gpublas as a package, and through FindBLAS.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need_backend openblas
need cmake cmake
need gfortran gfortran
use_installed_tree
unset MAKEFLAGS PKG_CONFIG_PATH
cd "$scratch"

cmake -S "$srcdir/examples/cmake" -B package -DCMAKE_PREFIX_PATH="$installed_bin/.."
cmake --build package
c_product_is_caught package/row_major_product

cmake -S "$programs/sources/find_blas" -B generic -DBLA_VENDOR=Generic -DCMAKE_LIBRARY_PATH="$installed_lib/gpublas/blas"
cmake --build generic
fortran_product_is_caught generic/product
