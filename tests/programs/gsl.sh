#!/usr/bin/env bash
# gsl.sh BACKEND: GSL's own CBLAS is the host, and it has no Fortran names.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need /usr/include/gsl/gsl_blas.h libgsl-dev
cc "$programs/sources/algebra.c" -lgsl -lgslcblas -lm -o "$scratch/algebra"
right_both_ways "$1" "$scratch/algebra"
