#!/usr/bin/env bash
# Broken plugins, profiles and caches, setuid programs, and programs that are not linked with gpublas.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

good=$GPUBLAS_PLUGIN_PATH/testdevice.so
plugins=$scratch/plugins
mkdir "$plugins"
head -c "$(($(stat -c %s "$good") / 20))" "$good" >"$plugins/truncated.so"
: >"$plugins/empty.so"
cp "$build/tests/robustness/.libs/module.so" "$plugins/old.so"
LC_ALL=C sed 's/libc\.so\.6/libq.so.6/g' "$good" >"$plugins/needy.so"
LC_ALL=C sed 's/pthread_detach/pthread_absent/g' "$good" >"$plugins/unbound.so"
LC_ALL=C sed 's/gpublas_plugin/another_symbol/g' "$good" >"$plugins/foreign.so"
for case in 'truncated:is truncated' 'empty:too short' 'old:ABI version' 'needy:libq.so.6' \
    'unbound:pthread_absent' 'foreign:not a gpublas plugin'; do
    expect 'host unavailable 0' "${case#*:}" "GPUBLAS_PLUGIN_PATH=$plugins" "GPUBLAS_BACKEND=${case%%:*}"
done
expect 'testdevice min_size 1' '' "GPUBLAS_PLUGIN_PATH=$plugins:$GPUBLAS_PLUGIN_PATH" GPUBLAS_MIN_SIZE=1

mkdir "$scratch/crowd"
touch "$scratch"/crowd/plugin{1..70}.so
expect 'testdevice forced 1' 'ignoring some files' "GPUBLAS_PLUGIN_PATH=$GPUBLAS_PLUGIN_PATH:$scratch/crowd" GPUBLAS_BACKEND=testdevice

# Nothing comes from the working directory.
cp "$plugins/old.so" "$plugins/openblas.so"
cp "$good" "$plugins/testdevice.so"
(
    cd "$plugins"
    expect 'openblas forced 0' '' GPUBLAS_BACKEND=openblas GPUBLAS_PLUGIN_PATH=:
    expect 'openblas forced 0' 'expected the absolute path' GPUBLAS_BACKEND=openblas GPUBLAS_PLUGIN_PATH=.
)

mkdir -p "$XDG_CONFIG_HOME/gpublas"
for case in 'version = 99:does not know that version' 'no equals sign:line 1' $'# old\rversion = 1:CR alone' \
    $'version = 1\n[host]\ndevice_start_ms = -5:expected a positive' $'version = 1\n[host]\ndevice_strat_ms = 5:device_strat_ms'; do
    echo "${case%%:*}" >"$XDG_CONFIG_HOME/gpublas/profile"
    expect 'testdevice forced 1' "${case#*:}" GPUBLAS_BACKEND=testdevice
done
printf '\xef\xbb\xbfversion = 1\r\n[host]\r\ndevice_start_ms = 5 # measured\r\n' >"$XDG_CONFIG_HOME/gpublas/profile"
expect 'testdevice forced 1' '' GPUBLAS_BACKEND=testdevice
rm "$XDG_CONFIG_HOME/gpublas/profile"
expect 'testdevice forced 1' '' -u HOME -u XDG_CONFIG_HOME -u XDG_CACHE_HOME GPUBLAS_BACKEND=testdevice

# A program without BLAS gets no report, no library and no thread.
LD_PRELOAD=$library GPUBLAS_BACKEND=testdevice GPUBLAS_REPORT=stderr GPUBLAS_THREADS=bad \
    cat /proc/self/status /proc/self/maps >"$scratch/self" 2>"$scratch/stderr"
grep -q libgpublas "$scratch/self"
grep -q '^Threads:.1$' "$scratch/self"
if [ -s "$scratch/stderr" ] || grep 'testdevice\|openblas\|OpenCL\|libcuda' "$scratch/self"; then
    fail "the preload disturbed a program without BLAS"
fi

GPUBLAS_BACKEND=testdevice timeout 120 python3 "$srcdir/tests/robustness/loaded_late.py" "$library"

# The loader ignores $ORIGIN for a setuid program, but libtool also records the library's absolute folder.
chmod go+x "$scratch"
cp "$caller" "$scratch/setuid"
if chown nobody "$scratch/setuid" 2>/dev/null && chmod u+s "$scratch/setuid" &&
    [ -z "$(LD_SHOW_AUXV=1 "$scratch/setuid" 2>&1 | sed '/^host small/d')" ]; then
    caller=$scratch/setuid expect 'host small 0' '' GPUBLAS_BACKEND=testdevice GPUBLAS_REPORT=stderr GPUBLAS_X=1
else
    echo "SKIP: a setuid program needs root, and folders that allow one"
fi
