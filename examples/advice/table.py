#!/usr/bin/env python3
"""Prints each case's predicted gain beside the measured one. It needs no GPU."""

import csv
import json
import os
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
WARPMEM = os.environ.get("WARPMEM", "warpmem")


def advise(case: dict[str, str]) -> dict[str, Any]:
    command = [WARPMEM, "advise", str(HERE / f"{case['file']}.cu"), "--format", "json"]
    command += [f"--{option}={case[option]}" for option in ("kernel", "grid", "block")]
    command += [f"--arg={arg}" for arg in case["args"].split()]
    advice: dict[str, Any] = json.loads(subprocess.check_output(command))["kernels"][0]["advice"]
    return advice


def times(before_ns: float, after_ns: float) -> str:
    return f"{before_ns / 1000:.1f} to {after_ns / 1000:.1f} | {before_ns / after_ns:.2f}x"


def row(case: dict[str, str]) -> str:
    advice = advise(case)
    measured = times(float(case["before_ns"]), float(case["after_ns"]))
    for suggestion in advice["suggestions"]:
        if {edit["kind"] for edit in suggestion["edits"]} == {case["kind"]}:
            title = "; ".join(edit["title"] for edit in suggestion["edits"])
            predicted = times(advice["before"]["time_ns"], suggestion["after"]["time_ns"])
            return f"| `{case['kernel']}` | {title} | {predicted} | {measured} |"
    return f"| `{case['kernel']}` | {case['kind']}: not suggested | | | {measured} |"


def main() -> None:
    print("| Kernel | Suggestion | Predicted (us) | Gain | Measured (us) | Gain |")
    print("|---|---|--:|--:|--:|--:|")
    for case in csv.DictReader((HERE / "measured.csv").read_text().splitlines()):
        print(row(case), flush=True)


if __name__ == "__main__":
    main()
