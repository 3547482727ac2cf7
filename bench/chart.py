#!/usr/bin/env python3
"""chart.py SWEEP.csv CHART.svg: draws the headline section of a sweep."""

import csv
import sys
from xml.sax.saxutils import escape

BARS = [
    ("gpublas", "gpublas", "#1565c0"),
    ("NVBLAS", "NVBLAS, best setting", "#76b900"),
    ("lib", "OpenBLAS", "#9e9e9e"),
]
WIDTH, LEFT, RIGHT, TOP, BAR, GAP = 720, 110, 170, 64, 15, 12


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{height:.0f}" fill="{colour}"/>'


def main(source: str, target: str) -> None:
    with open(source, newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["section"] == "headline"]
    cases = list(dict.fromkeys(row["case"] for row in rows if row["library"].startswith("NVBLAS")))
    cases.sort(key=lambda case: (case[0], int(case.split(":")[1])))

    def seconds(case: str, library: str) -> float:
        return min(
            float(row["seconds"])
            for row in rows
            if row["case"] == case and row["library"].startswith(library)
        )

    def teraflops(case: str, library: str) -> float:
        return 2e-12 * int(case.split(":")[1]) ** 3 / seconds(case, library)

    scale = (WIDTH - LEFT - RIGHT) / max(teraflops(case, "gpublas") for case in cases)
    height = TOP + len(cases) * (len(BARS) * BAR + GAP)
    parts = [box(0, 0, WIDTH, height, "white")]
    parts.append(text(12, 22, f"TFLOP/s on ordinary host memory, transfers included ({rows[0]['device']})"))
    for index, (_, label, colour) in enumerate(BARS):
        parts += [box(LEFT + 170 * index, 36, 12, 12, colour), text(LEFT + 170 * index + 17, 47, label)]
    for place, case in enumerate(cases):
        top = TOP + place * (len(BARS) * BAR + GAP)
        parts.append(text(LEFT - 8, top + 1.8 * BAR, case.replace(":", " "), "end"))
        for index, (library, _, colour) in enumerate(BARS):
            rate, y = teraflops(case, library), top + index * BAR
            gain = "" if index else f" ({seconds(case, 'NVBLAS') / seconds(case, library):.1f}x NVBLAS)"
            parts += [
                box(LEFT, y, rate * scale, BAR - 2, colour),
                text(LEFT + rate * scale + 5, y + 11, f"{rate:.1f}{gain}"),
            ]
    with open(target, "w", encoding="utf-8") as file:
        size = f'width="{WIDTH}" height="{height}"'
        print(
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
            file=file,
        )
        print(*parts, "</svg>", sep="\n", file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
