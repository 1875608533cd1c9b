#!/usr/bin/env python3
"""Fills in the times of measured.csv. It needs a GPU, nvcc and Nsight Compute's ncu."""

import csv
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
TABLE = HERE / "measured.csv"
METRIC = "gpu__time_duration.sum"


def profile(work: Path) -> dict[tuple[str, str], list[float]]:
    """The times of each case's launches, before and after. The profiler empties L2 for each."""
    program, log = work / "run", work / "ncu.csv"
    compiler = ["nvcc", "-O3", "-std=c++17", "-arch=native"]
    subprocess.run([*compiler, "-o", str(program), str(HERE / "run.cu")], check=True)
    options = ["--clock-control", "none", "--cache-control", "all", "--metrics", METRIC]
    output = ["--csv", "--page", "raw", "--print-units", "base", "--log-file", str(log)]
    printed = subprocess.check_output(["ncu", *options, *output, str(program)], text=True)
    launches = [line.split() for line in printed.splitlines() if line.startswith("launch ")]
    lines = [line for line in log.read_text().splitlines() if line.startswith('"')]
    _units, *rows = csv.DictReader(lines)
    times = defaultdict(list)
    for (_, case, side), row in zip(launches, rows, strict=True):
        times[case, side].append(float(row[METRIC].replace(",", "")))
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        times = profile(Path(work))
    cases = list(csv.DictReader(TABLE.read_text().splitlines()))
    for case in cases:
        for side in ("before", "after"):
            taken = times[case["case"], side]
            case[f"{side}_ns"] = str(round(statistics.median(taken)))
            print(f"{case['case']} {side}: {min(taken):.0f} to {max(taken):.0f} ns")
    with TABLE.open("w", newline="") as table:
        writer = csv.DictWriter(table, list(cases[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(cases)


if __name__ == "__main__":
    main()
