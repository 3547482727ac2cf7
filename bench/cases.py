"""The calls that the sweep measures, in the syntax of `gpublas bench`."""

import random

HEADLINE = [f"{letter}gemm:{n}" for letter in "sd" for n in (2048, 4096, 8192)]

LARGEST = ["sgemm:16384", "dgemm:16384"]

MEMORY_BOUND = [
    "sgemm_batch_strided:4:batch=100000",
    "sgemm_batch_strided:400x12x10:batch=1500",
    "sgemm_batch_strided:32:batch=10000",
    "sgemm_batch_strided:128:batch=1000",
    "sgemm_batch_strided:512:batch=200",
    "sgemm_batch:64x24x40:batch=10000,groups=16",
    "zgemm_batch:20:batch=10000,groups=5",
    "sdot:16777216",
    "sdot:268435456",
]

FACTORIZATIONS = ["dgetrf:8192", "dgesv:4096x1", "dpotrf:8192", "dgeqrf:4096", "dsyevd:4096", "dgesdd:2000"]

KERNELS = [
    f"{letter}gemm:{n}:transa={pair[0]},transb={pair[1]}"
    for letter in "sd"
    for n in (4096, 4100, 5000, 8192)
    for pair in ("NN", "NT", "TN", "TT")
] + ["cgemm:4096", "zgemm:4096"]

CLBLAST = [f"{letter}gemm:{n}" for letter in "sd" for n in (2048, 3001, 4096, 8192)]

# Each routine's sizes, and the factor that gives them the flops of a gemm.
LEVEL_3 = {
    "gemm": (3, 1.0, ["transa=T", "transb=T", "beta=1", "fresh"]),
    "symm": (2, 1.0, ["side=R", "uplo=U", "beta=1"]),
    "hemm": (2, 1.0, ["side=R", "uplo=U", "beta=1"]),
    "syrk": (2, 1.26, ["transa=T", "uplo=U", "beta=1"]),
    "herk": (2, 1.26, ["transa=C", "uplo=U", "beta=1"]),
    "syr2k": (2, 1.0, ["transa=T", "uplo=U", "beta=1"]),
    "her2k": (2, 1.0, ["transa=C", "uplo=U", "beta=1"]),
    "trmm": (2, 1.26, ["side=R", "uplo=U", "transa=T"]),
    "trsm": (2, 1.26, ["side=R", "uplo=U", "transa=T"]),
    "gemmt": (2, 1.26, ["transb=T", "uplo=U"]),
}


def spelled(routine: str, sizes: list[int], options: list[str]) -> str:
    return ":".join(filter(None, [routine, "x".join(map(str, sizes)), ",".join(options)]))


def some_options(draw: random.Random, choices: list[str]) -> list[str]:
    options = [option for option in [*choices, "pad=3"] if draw.random() < 0.4]
    return [option for option in options if option != "fresh" or "beta=1" not in options]


def level3(draw: random.Random) -> list[str]:
    """Every routine and type, then gemm's other shapes, with the flops of a gemm from 2048 to 8192."""
    cases = []
    for routine, (size_count, scale, choices) in LEVEL_3.items():
        for letter in "cz" if routine.startswith("he") else "sdcz":
            n = 2200 * 2.3 ** draw.random() * scale / (1.58 if letter in "cz" else 1)
            sizes = [round(n * draw.uniform(0.95, 1.1)) for _ in range(size_count)]
            cases.append(spelled(letter + routine, sizes, some_options(draw, choices)))
    for letter in "sd":
        for shape in ((30000, 700, 700), (700, 30000, 700), (700, 700, 30000), (7500, 7500, 250)):
            sizes = [round(size * draw.uniform(1, 1.09)) for size in shape]
            cases.append(spelled(letter + "gemm", sizes, some_options(draw, LEVEL_3["gemm"][2])))
    return [*cases, "dsyrk:8192", "dtrsm:8192"]


def routing(draw: random.Random) -> list[str]:
    """Sizes from 1 up, on both sides of where a GPU begins to pay."""
    cases = [f"dgemm:{n}" for n in (1, 7, 40)]
    for _ in range(45):
        routine = draw.choice(["gemm", "gemm", "gemm", "symm", "syrk", "syr2k", "trmm", "trsm"])
        size_count, _, choices = LEVEL_3[routine]
        sizes = [round(2 ** draw.uniform(5, 11.3)) for _ in range(size_count)]
        cases.append(spelled(draw.choice("sdcz") + routine, sizes, some_options(draw, choices)))
    cases += [f"{letter}dot:{round(n * draw.uniform(1, 1.2))}" for letter in "sd" for n in (5e5, 2.1e6, 2e7)]
    for routine in ("dgetrf", "dpotrf", "dgeqrf", "dsyevd"):
        cases += [f"{routine}:{round(n * draw.uniform(0.8, 1.2))}" for n in (90, 300, 900)]
    return cases
