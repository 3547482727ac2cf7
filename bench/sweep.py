#!/usr/bin/env python3
"""Measures gpublas beside its peers, prints each case's ratios and writes every time to a CSV file."""

import argparse
import csv
import io
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, fields
from pathlib import Path

import cases

PROGRAMS_SCRIPT = str(Path(__file__).with_name("programs.py"))
PROGRAMS = ["short script", "PCA", "ridge", "k-means", "svd", "qr", "one dgemm 12000"]


@dataclass
class Timing:
    case: str
    library: str
    seconds: float
    backend: str = ""
    device: str = ""


@dataclass
class Sweep:
    build: Path
    host: str
    nvblas: str
    seed: int

    @property
    def gpublas(self) -> str:
        return str(self.build / "gpublas")

    def bench(self, work: list[str], *options: str, cores: int = 0, **variables: str) -> Iterator[Timing]:
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[: cores or None]))
        command = ["taskset", "-c", allowed, self.gpublas, "bench", "--csv", "--seconds", "0.06", *options]
        done = subprocess.run([*command, *work], env=os.environ | variables, capture_output=True, text=True)
        sys.stderr.writelines(line for line in io.StringIO(done.stderr) if "[NVBLAS]" not in line)
        for row in csv.DictReader(io.StringIO(done.stdout)):
            if row["check"] == "ok":
                yield Timing(
                    row["case"], row["library"], float(row["seconds"]), row["backend"], row["device"]
                )
            elif row["check"] != "missing":
                print(f"{row['library']} on {row['case']}: {row['check']}", file=sys.stderr)

    def nvblas_settings(self, work: list[str], most_tiles: int, cores: int = 0) -> Iterator[Timing]:
        """Each tile size that cuts a case's second-longest side into at most `most_tiles`, pinned and not."""
        for tile in (1024, 2048, 4096, 8192):
            fitting = [case for case in work if fits_tile(case, tile, most_tiles)]
            for pin in ("", "NVBLAS_AUTOPIN_MEM_ENABLED") if fitting else ():
                with tempfile.NamedTemporaryFile("w") as config:
                    print(f"NVBLAS_CPU_BLAS_LIB {self.host}\nNVBLAS_GPU_LIST 0", file=config)
                    print(f"NVBLAS_TILE_DIM {tile}\n{pin}", file=config, flush=True)
                    options = ["--alone", "--seconds", "0.001", "--against", self.nvblas]
                    for timing in self.bench(fitting, *options, cores=cores, NVBLAS_CONFIG_FILE=config.name):
                        yield Timing(timing.case, f"NVBLAS {tile}{' pinned' if pin else ''}", timing.seconds)

    def python(self, library: str, *arguments: str, **variables: str) -> str:
        preload = [self.gpublas, "run"] if library == "gpublas" else []
        command = [*preload, sys.executable, PROGRAMS_SCRIPT, *arguments]
        return subprocess.check_output(command, env=os.environ | variables, text=True)

    def python_calls(self, library: str, work: list[str], prefix: str = "") -> Iterator[Timing]:
        # The fixed rule stands for a program that has been running long enough to have started the GPU.
        calls = [prefix + case for case in [work[0], *work]]
        output = self.python(library, "calls", *calls, GPUBLAS_MIN_SIZE="1000")
        for case, seconds in zip(work, output.split()[1:], strict=True):
            yield Timing(case, library, float(seconds))


def fits_tile(case: str, tile: int, most_tiles: int) -> bool:
    sizes = sorted(map(int, re.findall(r"\d+", case.split(":")[1])))
    return sizes[-min(2, len(sizes))] <= tile * most_tiles and tile < 2 * sizes[-1]


def headline(sweep: Sweep) -> Iterator[Timing]:
    yield from sweep.bench(cases.HEADLINE + cases.LARGEST, "--floor", "cublas", "--seconds", "0.2")
    yield from sweep.bench(cases.HEADLINE, "--alone", "--against", sweep.host)
    yield from sweep.nvblas_settings(cases.HEADLINE, 4)
    for case in cases.HEADLINE + cases.LARGEST:
        operand_bytes = int(case.split(":")[1]) ** 2 * (4 if case[0] == "s" else 8)
        output = subprocess.check_output([sweep.build / "bench/copy_time", str(operand_bytes)])
        yield Timing(case, "floor of copying alone", float(output))


def four_cores(sweep: Sweep) -> Iterator[Timing]:
    yield from sweep.bench(cases.HEADLINE, "--floor", "cublas", cores=4)
    yield from sweep.nvblas_settings(cases.HEADLINE, 1, cores=4)


def level3(sweep: Sweep) -> Iterator[Timing]:
    work = cases.level3(random.Random(sweep.seed))
    yield from sweep.bench(work, "--floor", "cublas")
    yield from sweep.nvblas_settings(work, 2)


def memory_bound(sweep: Sweep) -> Iterator[Timing]:
    yield from sweep.bench(cases.MEMORY_BOUND, "--against", sweep.host, "--seconds", "0.15")


def routing(sweep: Sweep) -> Iterator[Timing]:
    work = cases.routing(random.Random(sweep.seed))
    sides = ["--backend", "auto", "--backend", "cublas", "--against", sweep.host, "--against", sweep.host]
    timings = sweep.bench(work, *sides, "--seconds", "0.003", "--turns", "14")
    seen = set()
    for timing in timings:
        # The host's second timing shows how much of a difference is chance.
        yield Timing(timing.case, "control", timing.seconds) if astuple(timing)[:2] in seen else timing
        seen.add(astuple(timing)[:2])


def factorizations(sweep: Sweep) -> Iterator[Timing]:
    yield from sweep.bench(cases.FACTORIZATIONS, "--against", sweep.host)


def opencl_calls(sweep: Sweep) -> Iterator[Timing]:
    work = cases.level3(random.Random(sweep.seed)) + cases.MEMORY_BOUND[:6]
    plugins = ["--backend", "opencl", "--backend", "cublas"]
    yield from sweep.bench(work, *plugins, "--seconds", "0.04", "--turns", "2")


def opencl_kernels(sweep: Sweep) -> Iterator[Timing]:
    kernels = ["--kernel", "opencl", "--kernel", "cublas"]
    yield from sweep.bench(cases.KERNELS, "--alone", *kernels, "--turns", "1")


def clblast_calls(sweep: Sweep) -> Iterator[Timing]:
    plain = str(sweep.build / "bench/.libs/plain_clblast.so")
    yield from sweep.bench(cases.CLBLAST, "--backend", "clblast", "--against", plain)


def clblast_kernels(sweep: Sweep) -> Iterator[Timing]:
    yield from sweep.bench([f"{letter}gemm:4096" for letter in "sdcz"], "--alone", "--kernel", "clblast")


def numpy_products(sweep: Sweep) -> Iterator[Timing]:
    work = [f"{name}:{n}" for name in ("matmul", "gram") for n in (2048, 3001, 4096, 8192)]
    yield from sweep.python_calls("gpublas", work)
    yield from sweep.python_calls("CuPy", work, "cupy-")
    # After syrk, NumPy copies one triangle to the other on one thread. A rank-2 product is little but that.
    yield from sweep.python_calls("floor of NumPy's own", [case for case in work if "gram" in case], "thin-")


def programs(sweep: Sweep) -> Iterator[Timing]:
    sweep.python("host", "program", "PCA")  # brings the packages into the page cache
    for name in PROGRAMS:
        for library in ("gpublas", "host"):
            start = time.perf_counter()
            sweep.python(library, "program", name)
            yield Timing(name, library, time.perf_counter() - start)


SECTIONS: dict[str, Callable[[Sweep], Iterator[Timing]]] = {
    section.__name__: section
    for section in (
        headline,
        four_cores,
        level3,
        memory_bound,
        routing,
        factorizations,
        opencl_calls,
        opencl_kernels,
        clblast_calls,
        clblast_kernels,
        numpy_products,
        programs,
    )
}


def best_of_repeats(timings: Iterator[Timing]) -> list[Timing]:
    best: dict[tuple[str, str], Timing] = {}
    for timing in timings:
        key = timing.case, timing.library
        best[key] = min(timing, best.get(key, timing), key=lambda t: t.seconds)
    return list(best.values())


def print_ratios(name: str, timings: list[Timing]) -> None:
    """A case's first timing is ours."""
    print(f"\n{name:56}{'ms':>10}{'peer/ours':>10}{'ours/floor':>11}  done by, best peer")
    ratios = []
    for case in dict.fromkeys(timing.case for timing in timings):
        ours, *others = (timing for timing in timings if timing.case == case)
        floor = next((other for other in others if other.library.startswith("floor")), None)
        peer = min(
            (other for other in others if not other.library.startswith(("floor", "control"))),
            key=lambda t: t.seconds,
            default=None,
        )
        to_peer = f"{peer.seconds / ours.seconds:.2f}" if peer else ""
        to_floor = f"{ours.seconds / floor.seconds:.2f}" if floor else ""
        who = f"{ours.backend or ours.library}, {peer.library if peer else 'none'}"
        print(f"{case:56}{1e3 * ours.seconds:10.3f}{to_peer:>10}{to_floor:>11}  {who}")
        ratios += [peer.seconds / ours.seconds] if peer else []
    if ratios:
        print(f"{'geometric mean':66}{statistics.geometric_mean(ratios):10.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"default: {' '.join(SECTIONS)}")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--host", default="libopenblas.so.0", help="the CPU BLAS")
    parser.add_argument("--nvblas", default="/usr/local/cuda/lib64/libnvblas.so")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a new one")
    parser.add_argument("--csv", type=Path, default=Path("sweep.csv"))
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"{', '.join(unknown)}: the sections are {', '.join(SECTIONS)}")
    sweep = Sweep(arguments.build.resolve(), arguments.host, arguments.nvblas, arguments.seed)
    print(f"seed {sweep.seed}, {len(os.sched_getaffinity(0))} cores")
    with arguments.csv.open("w", newline="", buffering=1) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["section", *(field.name for field in fields(Timing))])
        for name in arguments.sections or SECTIONS:
            timings = best_of_repeats(SECTIONS[name](sweep))
            writer.writerows([name, *astuple(timing)] for timing in timings)
            print_ratios(name, timings)


if __name__ == "__main__":
    main()
