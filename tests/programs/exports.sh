#!/usr/bin/env bash
# libgpublas exports the checked list in its four spellings, and needs only libc and libltdl.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

diff <(exports_of "$library") <(awk '/^#/ { next }
    { print }
    !/^gpublas_/ { print $0 "64_"; print "scipy_" $0; print "scipy_" $0 "64_" }' "$srcdir/compat/exports.txt" | sort) ||
    fail "the library (<) and compat/exports.txt (>) differ"

# The loader, and before glibc 2.34 libdl and libpthread, are parts of libc.
needed=$(objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^(ld-|libdl\.|libpthread\.)/ { print $2 }' | sort | xargs)
[ "$needed" = "libc.so.6 libltdl.so.7" ] || fail "libgpublas needs $needed"
