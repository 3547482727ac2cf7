#!/usr/bin/env bash
# libgpublas exports what it has released, each routine in five spellings and nothing else. It needs only libc
# and libltdl.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

exports_of "$library" >"$scratch/exports"
prints '' comm -13 "$scratch/exports" <(sort "$programs/released/exports-0.1.0.txt")
diff "$scratch/exports" <(awk '/^gpublas_|^__gmon_start__$/ { print; next }
    /^scipy_/ { next }
    /^(cblas_[sdcz][a-z0-9_]*[a-z]|[sdcz][a-z0-9_]*[a-z]_)$/ {
        print; print $0 "64_"; print $0 (/_$/ ? "64" : "_64"); print "scipy_" $0; print "scipy_" $0 "64_" }' "$scratch/exports" | sort) ||
    fail "the library (<) and the spellings of its routines (>) differ"

# The loader, and before glibc 2.34 libdl and libpthread, are parts of libc.
needed=$(objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^(ld-|libdl\.|libpthread\.)/ { print $2 }' | sort | xargs)
[ "$needed" = "libc.so.6 libltdl.so.7" ] || fail "libgpublas needs $needed"
