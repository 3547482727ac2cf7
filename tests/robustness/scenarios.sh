#!/usr/bin/env bash
# scenarios.sh [TEXT...]: the scenarios whose name or file holds one of the texts, or all of them.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

"$build/tests/robustness/scenarios/scenarios" "$@"
