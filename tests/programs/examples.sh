#!/usr/bin/env bash
# examples.sh BACKEND: the examples build with pkg-config's flags and give their known results.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

backend=$1
need_backend "$backend"
need_backend openblas
use_installed_tree

# example NAME ROUTINE OUTPUT
example() {
    link_with_gpublas cc -Wall -Wextra -Werror "$srcdir/examples/$1.c" -o "$scratch/$1"
    prints "$3" forced "$backend" "$scratch/$1"
    did_the_work "$backend" "$2"
}

rows=$'0 0 0 0\n22 22 22 22\n44 44 44 44\n66 66 66 66'
example row_major_product sgemm '[[11, 16], [13, 18]]'
example gaussian_force sdot -0.0024383
example matrix_dot sdot_matrix '147456 59444'
example pointer_batch sgemm_batch "$rows"$'\n'"$rows"
example strided_batch sgemm_batch_strided '1500 products, 0 wrong elements'
