#!/usr/bin/env bash
# r.sh BACKEND
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need Rscript r-base-core
right_both_ways "$1" Rscript --vanilla "$programs/sources/algebra.R"
