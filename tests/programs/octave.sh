#!/usr/bin/env bash
# octave.sh BACKEND
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need octave-cli octave
right_both_ways "$1" octave-cli --norc --no-history --quiet "$programs/sources/algebra.m"
