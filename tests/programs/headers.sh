#!/usr/bin/env bash
# The headers work beside OpenBLAS's, Netlib's and GSL's cblas.h, from C and C++.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need_backend openblas
netlib=/usr/include/${system_libraries##*/}/cblas-netlib.h
need "$netlib" libblas-dev
need /usr/include/gsl/gsl_cblas.h libgsl-dev
need c++ g++
use_installed_tree
cd "$scratch"
mkdir netlib
ln -s "$netlib" netlib/cblas.h

for language in 'cc -std=gnu99' 'c++ -x c++'; do
    for header in '-include cblas.h' '-Inetlib -include cblas.h' '-include gsl/gsl_cblas.h'; do
        # shellcheck disable=SC2086 # lists of words
        link_with_gpublas $language -Wall -Wextra -Werror $header "$programs/sources/headers.c" -o headers
        prints '10 21 dgemm_batch_strided openblas' ./headers
    done
done
