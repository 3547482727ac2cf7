#!/usr/bin/env bash
# Each GPUBLAS_* variable: case, spaces, empty and bad values.
# shellcheck source=tests/robustness/common.sh
. "$(dirname "$0")/common.sh"

named=GPUBLAS_BACKEND=testdevice
on_device='testdevice forced 1'
by_default='host small 0'

for name in BACKEND MIN_SIZE DEVICE DEVICE_MEMORY THREADS CPU_LIBRARY PLUGIN_PATH LOG REPORT TRACE; do
    expect "$by_default" '' "GPUBLAS_$name="
    expect "$by_default" '' "GPUBLAS_$name= "$'\t'
done

expect "$on_device" '' 'GPUBLAS_BACKEND=  TestDevice '
expect "$on_device" '' 'GPUBLAS_BACKEND=HOST, DGEMM = testdevice,'
expect 'host forced 0' '' 'GPUBLAS_BACKEND=gemm=host,testdevice'
expect "$by_default" '' 'GPUBLAS_BACKEND=testdevice,dgemm=Auto'
expect "$by_default" 'is not one of auto, host, testdevice' GPUBLAS_BACKEND=../testdevice
expect "$by_default" 'one of gemm, symm' GPUBLAS_BACKEND=testdevice,daxpy=host
expect "$by_default" 'each needs a routine' GPUBLAS_BACKEND=testdevice,host
expect "$by_default" 'is not one of' "GPUBLAS_BACKEND=$(printf 'x\n%%s%.0s' {1..5000})"

expect 'testdevice min_size 1' '' 'GPUBLAS_MIN_SIZE= 20 '
expect 'testdevice min_size 1' '' GPUBLAS_MIN_SIZE=0
expect 'host min_size 0' '' $named GPUBLAS_MIN_SIZE=2147483647
expect 'testdevice forced 4' '' $named TEST_DEVICE_GFLOPS=9000,9000,9000 'GPUBLAS_DEVICE= 2, 2 ,1'
for value in 1M 1m ' 1.5 GiB ' 1048576 4T; do
    expect "$on_device" '' $named "GPUBLAS_DEVICE_MEMORY=$value"
done
expect "$on_device" '' $named 'GPUBLAS_THREADS= 256'

refuses() {
    for value in "${@:3}"; do
        expect "$on_device" "ignoring GPUBLAS_$1=$value; expected $2" $named "GPUBLAS_$1=$value"
    done
}
refuses MIN_SIZE 'a whole number' -1 1.5 1e3 big 2147483648 99999999999999999999999
refuses DEVICE 'an index' -1 16 0,x , gpu
refuses DEVICE_MEMORY 'a size of 1M' 0 1023K -4G 4X nan inf 1e30G M
refuses THREADS 'a whole number' 0 -2 257 2x
refuses CPU_LIBRARY 'an absolute path' ./libblas.so
refuses LOG 'off, warn or calls' verbose 1

expect "$by_default" 'ignoring GPUBLAS_BAKEND; the variables are: GPUBLAS_BACKEND' GPUBLAS_BAKEND=host
expect "$by_default" 'ignoring gpublas_backend' gpublas_backend=host
expect "$by_default" '' 'GPUBLAS_LOG= OFF ' GPUBLAS_BAKEND=host GPUBLAS_THREADS=0
expect "$on_device" 'dgemm m=20 n=20 k=20 backend=testdevice reason=forced time=' $named GPUBLAS_LOG=Calls
expect "$on_device" 'ignoring /nowhere in' $named "GPUBLAS_PLUGIN_PATH=/nowhere:: $GPUBLAS_PLUGIN_PATH "
