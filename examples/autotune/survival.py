#!/usr/bin/env python3
"""Prunes the block shapes of measured kernels, and counts how often the fastest survives."""

import argparse
import csv
import functools
import statistics
from collections import defaultdict
from pathlib import Path

import warpmem
from prune import Estimate, estimate, survivors

MARGINS = (0.0, 0.03, 0.05, 0.10, 0.20)
Row = dict[str, str]
Group = tuple[list[float], list[Estimate | None]]  # one kernel's shapes: measured and estimated


def replay(folder: Path, gpu: str, row: Row) -> warpmem.Result:
    """It uses nothing that was measured but the registers, which a compiler tells beforehand."""
    launch = {column: row[column] for column in ("kernel", "grid", "block", "smem")}
    ptx = folder / "kernels" / row["file"]
    return warpmem.analyze(
        ptx, args=row["args"].split(), regs=row["hw_regs"], gpu=gpu, jobs=1, **launch
    )


def replay_groups(folder: Path, gpu: str) -> list[Group]:
    with (folder / "launches.csv").open(newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["group"]]
    groups: dict[str, Group] = defaultdict(lambda: ([], []))
    for row, each in zip(rows, estimate(rows, functools.partial(replay, folder, gpu)), strict=True):
        groups[row["group"]][0].append(float(row["hw_time_ns"]))
        groups[row["group"]][1].append(each)
    return list(groups.values())


def summary(groups: list[Group], margin: float) -> str:
    kept = [survivors(times, estimates, margin) for times, estimates in groups]
    losses = [min(some) / min(times) - 1 for some, (times, _) in zip(kept, groups, strict=True)]
    cells = (
        f"{margin:.0%}",
        f"{sum(map(len, kept))} of {sum(len(times) for times, _ in groups)}",
        f"{losses.count(0)} of {len(groups)}",
        f"{statistics.mean(losses):.1%}",
        f"{max(losses):.1%}",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "tables", nargs="+", type=Path, help="folders with launches.csv and kernels/"
    )
    parser.add_argument("--gpu", default="h100")
    given = parser.parse_args()
    groups = [group for folder in given.tables for group in replay_groups(folder, given.gpu)]
    print("| Margin | Shapes kept | The fastest survives | Mean loss | Worst loss |")
    print("|--:|--:|--:|--:|--:|")
    for margin in MARGINS:
        print(summary(groups, margin))


if __name__ == "__main__":
    main()
