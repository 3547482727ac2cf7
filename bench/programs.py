"""Ordinary NumPy, SciPy and scikit-learn work for the sweep to time, with and without the preload.

programs.py calls CASE...    prints the median seconds of each, such as matmul:4096 or cupy-matmul:4096
programs.py program NAME     runs one whole program
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy


def data(*shape: int) -> Any:
    return numpy.random.default_rng(1).random(shape)


def scikit(module: str) -> Any:
    return importlib.import_module("sklearn." + module)


PROGRAMS: dict[str, Callable[[], object]] = {
    "short script": lambda: data(700, 700) @ data(700, 700),
    "PCA": lambda: scikit("decomposition").PCA(50, svd_solver="full").fit_transform(data(10000, 1000)),
    "ridge": lambda: scikit("linear_model").Ridge().fit(data(20000, 4000), data(20000)),
    "k-means": lambda: scikit("cluster").KMeans(64, max_iter=20, random_state=1).fit(data(50000, 200)),
    "svd": lambda: numpy.linalg.svd(data(2000, 2000)),
    "qr": lambda: numpy.linalg.qr(data(3500, 3500)),
    "one dgemm 12000": lambda: numpy.ones((12000, 12000)) @ numpy.ones((12000, 12000)),
}


def call_for(name: str, n: int) -> Callable[[], object]:
    a, b = data(n, n), data(n, n)
    if name.startswith("cupy"):
        cupy = importlib.import_module("cupy")
        if name == "cupy-gram":
            return lambda: cupy.asnumpy((on_device := cupy.asarray(a)) @ on_device.T)
        return lambda: cupy.asnumpy(cupy.asarray(a) @ cupy.asarray(b))
    if name == "thin-gram":
        thin = data(n, 2)
        return lambda: thin @ thin.T
    return (lambda: a @ a.T) if name == "gram" else lambda: a @ b


def median_seconds(call: Callable[[], object]) -> float:
    """The first call is left out, unless it alone takes over a second."""
    times: list[float] = []
    while sum(times) < 1 and (len(times) < 4 or sum(times) < 0.2):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times)


def main(mode: str, *arguments: str) -> None:
    if mode == "program":
        PROGRAMS[arguments[0]]()
        return
    for case in arguments:
        name, n = case.split(":")
        print(median_seconds(call_for(name, int(n))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
