#!/usr/bin/env bash
# The example plugin builds against the installed header alone, and passes gpublas check.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

use_installed_tree
cd "$scratch"
cp "$srcdir/examples/plugin/example.c" .
# shellcheck disable=SC2046 # a list of words
cc -O2 -Wall -Wextra -Werror -shared -fPIC $(pkg-config --cflags gpublas) example.c -o example.so
ends 0 '^example +plain loops: ok' env GPUBLAS_PLUGIN_PATH="$scratch" "$installed_bin/gpublas" check example
