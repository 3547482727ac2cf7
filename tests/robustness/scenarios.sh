#!/usr/bin/env bash
# scenarios.sh [TEXT...]: the scenarios that the texts choose, as in scenarios/main.c; by default, all.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

"$build/tests/robustness/scenarios/scenarios" "$@"
