#!/usr/bin/env bash
# The cache of compiled OpenCL programs: raced for, corrupt, writable by others, or impossible.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

# PoCL's own cache stays warm.
export GPUBLAS_BACKEND=opencl POCL_CACHE_DIR=$XDG_CACHE_HOME/pocl/kcache
[[ $("$caller") == opencl* ]] || skip "the opencl plugin cannot run"
export XDG_CACHE_HOME=$scratch/cache
cache=$XDG_CACHE_HOME/gpublas

racers=()
for racer in 1 2 3; do
    mkdir "$scratch/$racer"
    scratch=$scratch/$racer expect 'opencl forced *' '' &
    racers+=($!)
done
for racer in "${racers[@]}"; do wait "$racer"; done
entries=("$cache"/*)
[[ ${#entries[@]} = 1 && ${entries[0]} = *.bin ]] || fail "the race left ${entries[*]}"

# An entry that is not trusted is compiled and stored again, which gives it a new inode.
is_replaced() {
    local before
    before=$(stat -c %i "${entries[0]}")
    expect 'opencl forced *' ''
    [ "$(stat -c %i "${entries[0]}")" != "$before" ]
}
if is_replaced; then fail "a good entry was not used"; fi
printf garbage | dd of="${entries[0]}" bs=1 seek=100 conv=notrunc status=none
is_replaced || fail "a corrupt entry was used"
chmod o+w "${entries[0]}"
is_replaced || fail "an entry that others can write was used"

rm "${entries[0]}"
chmod o+w "$cache"
expect 'opencl forced *' ''
[ -z "$(ls "$cache")" ] || fail "a folder that others can write was used"

expect 'opencl forced *' '' XDG_CACHE_HOME=/dev/null/cache
expect 'opencl forced *' '' -u HOME -u XDG_CACHE_HOME

# Without a GPU, gpublas is silent.
mkdir "$scratch/no_drivers"
expect 'host no_gpu 0' '' GPUBLAS_BACKEND= GPUBLAS_PLUGIN_PATH= GPUBLAS_MIN_SIZE=1 CUDA_VISIBLE_DEVICES= \
    OCL_ICD_FILENAMES= "OCL_ICD_VENDORS=$scratch/no_drivers"
