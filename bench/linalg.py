#!/usr/bin/env python3
"""gpublas run linalg.py [TEXT...]: times whole NumPy and SciPy calls on the host, then under auto.

The cases are those whose names hold one of the texts. TYPES (such as sdcz) and SCALE change types and sizes.
"""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt
import scipy.linalg  # type: ignore[import-untyped, import-not-found, unused-ignore]

Matrix = npt.NDArray[Any]
SCALE = float(os.environ.get("SCALE", "1"))
random = np.random.default_rng(1)
gpublas = ctypes.CDLL(None)


def general(letter: str, rows: int, columns: int) -> Matrix:
    shape = (round(rows * SCALE), max(round(columns * SCALE), 1))
    real = random.standard_normal(shape)
    return (real + 1j * random.standard_normal(shape) if letter in "cz" else real).astype(
        "fdFD"["sdcz".index(letter)]
    )


def definite(letter: str, order: int) -> Matrix:
    a = general(letter, order, order)
    result: Matrix = a + a.conj().T
    result[np.diag_indices_from(result)] += 5 * len(a) ** 0.5
    return result


def square(order: int) -> Callable[[str], list[Matrix]]:
    return lambda t: [general(t, order, order)]


def system(rows: int, columns: int) -> Callable[[str], list[Matrix]]:
    return lambda t: [general(t, rows, columns), general(t, rows, 1)]


def low_rank(letter: str) -> list[Matrix]:
    return [general(letter, 4000, 100) @ general(letter, 100, 4000)]


CASES: dict[str, tuple[Callable[..., object], Callable[[str], list[Matrix]]]] = {
    "numpy svd 4000": (np.linalg.svd, square(4000)),
    "scipy svd 4000": (scipy.linalg.svd, square(4000)),
    "scipy svd 4000 of rank 100": (scipy.linalg.svd, low_rank),
    "numpy thin svd 20000x1000": (lambda a: np.linalg.svd(a, False), lambda t: [general(t, 20000, 1000)]),
    "scipy thin svd 20000x1000": (lambda a: scipy.linalg.svd(a, False), lambda t: [general(t, 20000, 1000)]),
    "numpy lstsq 20000x1000": (lambda a, b: np.linalg.lstsq(a, b, rcond=None), system(20000, 1000)),
    "scipy lstsq 20000x1000": (scipy.linalg.lstsq, system(20000, 1000)),
    "numpy eigh 4000": (np.linalg.eigh, lambda t: [definite(t, 4000)]),
    "scipy eigh 4000": (scipy.linalg.eigh, lambda t: [definite(t, 4000)]),
    "scipy eigh 4000 generalized": (scipy.linalg.eigh, lambda t: [definite(t, 4000), definite(t, 4000)]),
    "numpy eig 2000": (np.linalg.eig, square(2000)),
    "scipy eig 2000": (scipy.linalg.eig, square(2000)),
    "numpy solve 4096": (np.linalg.solve, system(4096, 4096)),
    "scipy solve 4096": (scipy.linalg.solve, system(4096, 4096)),
    "numpy inv 4096": (np.linalg.inv, square(4096)),
    "numpy cholesky 4096": (np.linalg.cholesky, lambda t: [definite(t, 4096)]),
}


def best_seconds(
    backend: bytes | None, function: Callable[..., object], operands: list[Matrix], runs: int
) -> float:
    """A long call runs fewer times."""
    gpublas.gpublas_set_backend(backend)
    times: list[float] = []
    while len(times) < runs and sum(times) < runs / 3:
        start = time.perf_counter()
        function(*operands)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    warm_up = general("d", 4000, 4000)
    for _ in range(4):
        np.linalg.inv(warm_up)
    print(f"{'case':32}{'host ms':>9}{'auto ms':>9}{'gain':>7}")
    for letter in os.environ.get("TYPES", "d"):
        for name, (function, make) in CASES.items():
            if len(sys.argv) == 1 or any(text in name for text in sys.argv[1:]):
                operands = make(letter)
                host = best_seconds(b"host", function, operands, 2)
                auto = best_seconds(None, function, operands, 5)
                print(f"{letter} {name:30}{1e3 * host:9.1f}{1e3 * auto:9.1f}{host / auto:7.1f}", flush=True)


if __name__ == "__main__":
    main()
