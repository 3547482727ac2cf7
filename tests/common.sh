# shellcheck shell=bash
# What the test scripts share. They run in the build folder.
set -euo pipefail

build=$PWD
srcdir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
library=$build/.libs/libgpublas.so
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export build srcdir library scratch

# The user's settings and profile stay out of the tests, and compiled kernels are shared between them.
unset "${!GPUBLAS_@}"
export XDG_CONFIG_HOME=$scratch/config XDG_CACHE_HOME=$build/tests/cache

skip() {
    echo "SKIP: $*"
    exit 77
}

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

# plugins_that FIELD: those for which gpublas info sets it.
plugins_that() {
    "$build/gpublas" info --json | python3 -c '
import json, sys
print(*(plugin["name"] for plugin in json.load(sys.stdin)["plugins"] if plugin[sys.argv[1]]))' "$1"
}

# The plugins that were built and have a device here.
usable_backends() {
    plugins_that available
}
