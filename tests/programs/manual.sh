#!/usr/bin/env bash
# The manual names exactly the settings that the library has, and every verb and option of the command.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

settings_in() {
    grep -oE 'GPUBLAS_[A-Z_]+' | sort -u
}

"$build/gpublas" info --json >"$scratch/info"
for page in "$srcdir"/man/gpublas.7 "$srcdir"/docs/settings.m[d]; do
    [ -e "$page" ] || continue
    diff <(settings_in <"$scratch/info") <(settings_in <"$page") || fail "the library (<) and $page (>) differ"
done

# The man page also gives each setting's values and default in the library's own words.
sed 's/\\f[BIR]//g; s/\\-/-/g' "$srcdir/man/gpublas.7" | tr '\n' ' ' >"$scratch/text"
json_holds "all(f'Values: {row[\"values\"]}. Default: {row[\"when_unset\"]}.' in open('$scratch/text').read()
    for row in it['settings'])" <"$scratch/info"

for verb in $("$build/gpublas" --help | awk '/^  / { print $1 }'); do
    sed -n "s/\\\\-/-/g; /^.SS $verb\$/,/^.S[SH] /p" "$srcdir/man/gpublas.1" >"$scratch/section"
    for word in "$verb" $("$build/gpublas" "$verb" --help | grep -oE -- '--[a-z]+'); do
        grep -qF -- "$word" "$scratch/section" || fail "gpublas(1) lacks $word under $verb"
    done
done
