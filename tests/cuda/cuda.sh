#!/usr/bin/env bash
# What needs an NVIDIA GPU: CUDA pointers, a hostile environment, and neighbours on the same device.
# shellcheck source=tests/common.sh
. "$(dirname "$0")/../common.sh"

[[ " $(usable_backends) " == *" cublas "* ]] || skip "the cublas plugin has no GPU here"
tests=$build/tests/cuda/cuda
failures=0

GPUBLAS_MIN_SIZE=1 "$tests" forking || failures=$((failures + 1))
for scenario in "" poisoned reset crowded; do
    "$tests" $scenario || failures=$((failures + 1))
done

# These would let cuBLAS compute in less than full precision.
NVIDIA_TF32_OVERRIDE=1 CUBLAS_EMULATE_SINGLE_PRECISION=1 CUBLAS_EMULATE_DOUBLE_PRECISION=1 \
    CUBLAS_EMULATION_STRATEGY=eager CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT=23 \
    "$build/gpublas" bench --backend cublas --seconds 0.01 {s,d,c,z}gemm:2048x2048x256 {s,d}getrf:1024 ||
    failures=$((failures + 1))

if python3 -c 'import importlib.util as i, sys; sys.exit(not (i.find_spec("torch") and i.find_spec("cupy")))'; then
    GPUBLAS_REPORT=$scratch/report GPUBLAS_MIN_SIZE=1000 "$build/gpublas" run python3 "$srcdir/tests/cuda/beside_frameworks.py"
    GPUBLAS_MIN_SIZE=1000 "$build/gpublas" run python3 "$srcdir/tests/cuda/frameworks_later.py"
    grep -q '"routine": "dgemm", "backend": "cublas"' "$scratch/report" || fail "NumPy's products were not offloaded"
else
    echo "SKIP: PyTorch and CuPy are not both installed"
fi
[ "$failures" = 0 ] || fail "$failures groups failed"
