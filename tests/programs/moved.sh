#!/usr/bin/env bash
# An installed tree works after a move to a path with spaces, with its own plugins.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

need_backend openblas
use_installed_tree
moved="$(realpath "$scratch")/a new place"
cp -a "$build/tests/installed" "$moved"
gpublas=$moved${installed_bin#"$build/tests/installed"}/gpublas

"$gpublas" info --json | json_holds "all((plugin['path'] or '$moved').startswith('$moved') for plugin in it['plugins'])"
ends 0 "$moved/.*/libgpublas.so" "$gpublas" run cat /proc/self/maps
forced openblas "$gpublas" run "$build/examples/demo" 64 "$scratch/product"
did_the_work openblas sgemm

if [[ " $(usable_backends) " == *" opencl "* ]]; then
    find "$moved" -name gpublas-helper -delete
    ends 0 '^opencl +unavailable: cannot start .*gpublas-helper: No such file' "$gpublas" info
    ends 0 'cannot start .*gpublas-helper' "$gpublas" run --backend opencl "$build/examples/demo" 64 "$scratch/product"
fi

mv "$moved" "$scratch/a:b"
ends 1 'cannot preload' "$scratch/a:b${gpublas#"$moved"}" run true
