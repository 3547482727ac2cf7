"""loaded_late.py LIBRARY: gpublas through dlopen, with forked workers, no xerbla, and dlclose."""

import _ctypes
import ctypes
import multiprocessing
import os
import sys
import tempfile

library = ctypes.CDLL(sys.argv[1])
library.gpublas_ddot_matrix.restype = ctypes.c_double
library.gpublas_ddot_matrix.argtypes = [ctypes.c_int64] * 2 + [ctypes.c_void_p, ctypes.c_int64] * 2
LENGTH = 300000


def sum_of_squares(value, rows=LENGTH):
    vector = (ctypes.c_double * LENGTH)(*[value] * LENGTH)
    return library.gpublas_ddot_matrix(rows, 1, vector, LENGTH, vector, LENGTH)


def check_workers():
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(sum_of_squares, [1, 2, 3]) == [LENGTH, 4 * LENGTH, 9 * LENGTH]


def stderr_of(action):
    saved = os.dup(2)
    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), 2)
        try:
            action()
        finally:
            os.dup2(saved, 2)
        log.seek(0)
        return log.read().decode()


assert stderr_of(check_workers) == ""
assert sum_of_squares(2) == 4 * LENGTH
assert stderr_of(check_workers) == ""
assert "parameter 1 to gpublas_ddot_matrix" in stderr_of(lambda: sum_of_squares(1, rows=-1))

# Its threads are alive, so the library must outlast its last reference.
_ctypes.dlclose(library._handle)
assert sum_of_squares(3) == 9 * LENGTH
