#!/usr/bin/env python3
"""Rewrites the commands, tables and pictures of README.md, beside this file.

It runs the program that WARPMEM names, or else build/warpmem.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHAPES = ["16x32", "32x16", "64x8", "32x8", "32x32"]
SMALL, LARGE = "32x8", "32x32"

# Each group of the measured table, and the built-in pattern that mirrors it at the same size.
WORKLOADS = {
    "matadd": "matadd",
    "stencil5": "stencil5",
    "matmul_naive": "matmul_naive",
    "transpose_naive": "transpose_naive",
    "transpose_tiled_pad1": "transpose --set pad=1",
    "transpose_tiled_pad0": "transpose --set pad=0",
}

# Changes to the GPU that take away one cause of the large block's loss.
EVEN_DRAM = "dram_refresh_permille=0,dram_turn_cycles=0"
EXPERIMENTS = [
    ("matadd", "DRAM never pauses", EVEN_DRAM),
    ("stencil5", "DRAM never pauses", EVEN_DRAM),
    ("stencil5", "that, and blocks start at once", f"{EVEN_DRAM},block_start_cycles=0"),
    ("matmul_naive", "SMs that divide both grids", "sms=144"),
]

Entry = dict[str, Any]
Row = dict[str, str]


def run(arguments: str, folder: Path = HERE) -> str:
    name = os.environ.get("WARPMEM") or str(ROOT / "build/warpmem")
    program = shutil.which(name) or sys.exit(f"cannot run {name}: build it, or set WARPMEM")
    command = [os.path.abspath(program), *arguments.split()]
    done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True)
    return done.stdout


def entries(arguments: str) -> dict[str, Entry]:
    kernels = json.loads(run(f"{arguments} --format json"))["kernels"]
    return {"{}x{}".format(*kernel["block"]): kernel for kernel in kernels}


def measured(group: str) -> dict[str, Row]:
    with (ROOT / "tests/hardware/launches.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["group"] == group]
    return {row["block"].removesuffix("x1"): row for row in rows}


def shell(commands: list[str]) -> str:
    return "```sh\n" + "".join(f"warpmem {command}\n" for command in commands) + "```\n"


def table(rows: list[Row]) -> str:
    rules = ["--:" if cell[0].isdigit() else "---" for cell in rows[0].values()]
    lines = [list(rows[0]), rules, *(list(row.values()) for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def per_request(entry: Entry, key: str) -> str:
    sites = [site for site in entry["sites"] if site["space"] == "global"]
    return f"{sum(site[key] for site in sites) / sum(site['requests'] for site in sites):.1f}"


def shared_figures(entry: Entry) -> Row:
    if not entry["shared_bytes"]:
        return {}
    timing = entry["timing"]
    cycles = sum(value for key, value in timing.items() if key.endswith("_warp_cycles"))
    loads = [site for site in entry["sites"] if (site["space"], site["op"]) == ("shared", "load")]
    return {
        "Wavefronts": f"{loads[0]['transactions_per_request']:.0f}",
        "At barrier": f"{timing['barrier_warp_cycles'] / cycles:.0%}",
    }


def figures(entry: Entry, card: Row) -> Row:
    timing = entry["timing"]
    return {
        "Sectors": per_request(entry, "sectors"),
        "Lines": per_request(entry, "lines"),
        **shared_figures(entry),
        "L1 busy": f"{timing['l1_shared_busy_ns'] / 1000:.1f}",
        "L2 busy": f"{timing['l2_busy_ns'] / 1000:.1f}",
        "Occupancy": f"{timing['achieved_occupancy']:.0%}",
        "Bottleneck": entry["bottleneck"],
        "Time": f"{entry['totals']['time_ns'] / 1000:.1f}",
        "H100 time": f"{int(card['hw_time_ns']) / 1000:.1f}",
        "H100 occupancy": f"{float(card['hw_achieved_occupancy_pct']):.0f}%",
        "H100 L2 requests": f"{int(card['hw_l2_requests']) / 1e6:.2f}",
    }


def comparison(group: str) -> str:
    command = f"sweep {WORKLOADS[group]} --blocks {','.join(SHAPES)}"
    model, card = entries(command), measured(group)
    rows = [{"Block": f"`{shape}`", **figures(model[shape], card[shape])} for shape in SHAPES]
    return f"{shell([command])}\n{table(rows)}"


def held_after_ending(timeline: Entry) -> float:
    """The share of a block's life for which its average warp has already ended.

    Blocks that outlast the timeline's detail are left out.
    """
    starts: dict[int, int] = {}
    ends: dict[int, dict[int, int]] = defaultdict(dict)
    for _slot, _launch, block, warp, start, end, _state in timeline["spans"]:
        starts[block] = min(start, starts.get(block, start))
        ends[block][warp] = max(end, ends[block].get(warp, end))
    held = life = 0
    for block, warps in ends.items():
        last = max(warps.values())
        if last < timeline["detailed_cycles"]:
            held += sum(last - end for end in warps.values())
            life += (last - starts[block]) * len(warps)
    return held / life


def timelines() -> str:
    commands = [
        f"analyze matadd --block {shape} --timeline -o matadd-{shape}.md"
        for shape in (SMALL, LARGE)
    ]
    with tempfile.TemporaryDirectory() as folder:
        for command in commands:
            run(command, Path(folder))
        for picture in Path(folder).glob("*.timeline.svg"):
            shutil.copy(picture, HERE)
    model = entries(f"sweep matadd --blocks {SMALL},{LARGE} --timeline")
    pictures, captions = {}, {}
    for shape in (SMALL, LARGE):
        title = f"`{shape}`: {model[shape]['occupancy']['blocks_per_sm']} blocks in an SM"
        held = held_after_ending(model[shape]["timeline"])
        pictures[title] = f"![The warps of one SM with {shape} blocks](matadd-{shape}.timeline.svg)"
        captions[title] = f"A warp's slot is held empty for {held:.0%} of its block's life."
    return f"{shell(commands)}\n{table([pictures, captions])}"


def loss(command: str) -> str:
    times = {shape: entry["totals"]["time_ns"] for shape, entry in entries(command).items()}
    return f"{times[LARGE] / times[SMALL] - 1:.1%}"


def experiments() -> str:
    commands, rows = [], []
    for group, change, values in EXPERIMENTS:
        command = f"sweep {WORKLOADS[group]} --blocks {SMALL},{LARGE}"
        commands.append(f"{command} --set {values}")
        card = {shape: int(row["hw_time_ns"]) for shape, row in measured(group).items()}
        rows.append(
            {
                "Kernel": f"`{group}`",
                "H100": f"{card[LARGE] / card[SMALL] - 1:.1%}",
                "Model": loss(command),
                "Change": change,
                "Model, changed": loss(commands[-1]),
            }
        )
    return f"{shell(commands)}\n{table(rows)}"


def section(marked: re.Match[str]) -> str:
    name = marked[1]
    others = {"timelines": timelines, "experiments": experiments}
    text = others[name]() if name in others else comparison(name)
    return f"<!-- begin {name} -->\n{text}\n<!-- end -->"


def main() -> None:
    if sys.argv[1:]:
        sys.exit(__doc__)
    report = HERE / "README.md"
    text = report.read_text(encoding="utf-8")
    text = re.sub(r"<!-- begin (\w+) -->.*?<!-- end -->", section, text, flags=re.DOTALL)
    report.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
