"""host.py CASE: loads modules as an interpreter does, and checks which BLAS their calls reach."""

import _ctypes
import ctypes
import os
import shutil
import sys

process = ctypes.CDLL(None)


class Counter(ctypes.Structure):
    _fields_ = [(name, ctypes.c_char_p) for name in ("routine", "backend", "device", "reason")] + [
        ("rest", ctypes.c_char * 256)
    ]


def library_behind(module):
    process.gpublas_reset_counters()
    module.product.restype = ctypes.c_double
    x = (ctypes.c_double * 3)(1, 2, 3)
    assert module.product(ctypes.byref(ctypes.c_int64(3)), x, ctypes.byref(ctypes.c_int64(1))) == 14
    counter = Counter()
    assert process.gpublas_read_counters(ctypes.byref(counter), 1) == 1
    return counter.device.decode()


def tail_calls():
    narrow, wide = ctypes.CDLL("./narrow.so"), ctypes.CDLL("./wide.so")
    for _ in range(2):
        assert "libblas" in library_behind(narrow)
        assert "libopenblas64" in library_behind(wide)


def global_later():
    narrow = ctypes.CDLL("./narrow.so")
    ctypes.CDLL("./wide.so", ctypes.RTLD_GLOBAL)
    assert "libblas" in library_behind(narrow)
    assert "libopenblas64" in library_behind(ctypes.CDLL("./second.so"))


def reopened():
    for version, name in enumerate(["narrow.so", "second.so"], 1):
        shutil.copy(name, "module.so")
        module = ctypes.CDLL("./module.so")
        assert "libblas" in library_behind(module)
        assert module.version() == version
        _ctypes.dlclose(module._handle)
        os.remove("module.so")


def f2c_floats():
    ctypes.CDLL("./odd.so", ctypes.RTLD_GLOBAL)
    process.sdot_.restype = ctypes.c_double
    one = ctypes.byref(ctypes.c_int(1))
    for length in (3, 1 << 22):
        x = (ctypes.c_float * length)(1, 2, 3)
        assert process.sdot_(ctypes.byref(ctypes.c_int(length)), x, one, x, one) == 14


def own_batches():
    odd = ctypes.CDLL("./odd.so", ctypes.RTLD_GLOBAL)
    one, value = ctypes.byref(ctypes.c_int(1)), ctypes.pointer(ctypes.c_float(1))
    matrix = [ctypes.byref(value), one]
    process.sgemm_batch_(b"N", b"N", one, one, one, value, *matrix, *matrix, value, *matrix, one, one)
    assert ctypes.c_int.in_dll(odd, "batches").value == 1


def conjugate_only():
    ctypes.CDLL("libopenblas.so.0", ctypes.RTLD_GLOBAL)
    a, b, c, one, zero = ((ctypes.c_double * 2)(*parts) for parts in [(1, 2), (3, 0), (9, 9), (1, 0), (0, 0)])
    process.cblas_zgemm_batch_strided(102, 114, 111, 1, 1, 1, one, a, 1, 1, b, 1, 1, zero, c, 1, 1, 1)
    assert list(c) == [3, -6]
    process.cblas_zgemmt(102, 121, 111, 114, 1, 1, one, b, 1, a, 1, one, c, 1)
    assert list(c) == [6, -12]


globals()[sys.argv[1]]()
