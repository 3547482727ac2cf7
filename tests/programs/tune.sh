#!/usr/bin/env bash
# gpublas tune writes a profile, which later runs use.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

PATH=$build:$PATH
profile=$XDG_CONFIG_HOME/gpublas/profile
ends 2 'whole number' gpublas tune --seconds 0
ends 2 "'frob' is not a plugin" gpublas tune frob
ends 1 'cannot tune openblas' gpublas tune openblas
ends 1 'nowhere to keep' env -u HOME -u XDG_CONFIG_HOME gpublas tune
gpublas info --json | json_holds 'it["profile"] is None'

need_backend opencl
mkdir -p "${profile%/*}"
echo nonsense >"$profile"
ends 1 'line 1.*correct or delete it' gpublas tune --seconds 1 opencl
printf 'version = 1\n[host]\ndevice_start_ms = 7\n[cublas another device]\nsgemm_mflops = 5\n' >"$profile"
ends 0 "^wrote $profile" gpublas tune --seconds 2 opencl
cat "$profile"
ends 0 '^sgemm_mflops = 5$' grep -A1 'another device' "$profile"
ends 0 '^1$' grep -cF '[host]' "$profile"
gpublas info --json | json_holds "it['profile'] == '$profile'"
ends 0 'ok, ' gpublas check opencl

# Which parameters win depends on timing. A spoilt value shows that the device reads what was measured for it.
sed -i 's/^sgemm_mflops = .*/sgemm_mflops = fast/' "$profile"
ends 0 'ignoring sgemm_mflops = fast' gpublas bench --seconds 0.01 --backend opencl sgemm:64
