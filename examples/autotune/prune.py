"""Drops the candidates of an autotuner that warpmem expects to be slow, before any is timed."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import warpmem

Candidate = TypeVar("Candidate")

Shape = tuple[int, ...]

MARGIN = 0.10


@dataclass(frozen=True)
class Estimate:
    time_ns: float
    is_whole: bool  # false if some traffic was not analyzed


def estimate_of(launches: list[dict[str, Any]]) -> Estimate | None:
    """None stands for a candidate that cannot launch, or that leaves work undone."""
    if not launches or any(launch["incomplete"] for launch in launches):
        return None
    unseen = any(note["kind"] == "not_analyzed" for each in launches for note in each["notes"])
    return Estimate(sum(launch["totals"]["time_ns"] for launch in launches), not unseen)


def estimate(
    candidates: Sequence[Candidate], replay: Callable[[Candidate], warpmem.Result]
) -> list[Estimate | None]:
    def one(candidate: Candidate) -> Estimate | None:
        try:
            return estimate_of(replay(candidate).data["kernels"])
        except warpmem.LaunchError:
            return None

    with ThreadPoolExecutor(os.cpu_count()) as pool:  # warpmem releases the GIL
        return list(pool.map(one, candidates))


def survivors(
    candidates: Sequence[Candidate], estimates: Sequence[Estimate | None], margin: float
) -> list[Candidate]:
    """An estimate that leaves traffic out is too low, so it must not set the bar for others."""
    best = min((each.time_ns for each in estimates if each and each.is_whole), default=math.inf)
    pairs = zip(candidates, estimates, strict=True)
    return [candidate for candidate, each in pairs if each and each.time_ns <= best * (1 + margin)]


def prune(
    candidates: Sequence[Candidate],
    replay: Callable[[Candidate], warpmem.Result],
    margin: float = MARGIN,
) -> list[Candidate]:
    """Keeps those that are expected to take at most `margin` longer than the fastest."""
    return survivors(candidates, estimate(candidates, replay), margin)


def prune_blocks(
    workload: warpmem.Workload, shapes: Sequence[Shape], margin: float = MARGIN, **options: object
) -> list[Shape]:
    """The same for the block shapes of one kernel, in one sweep, which compiles it only once."""
    entries = warpmem.sweep(workload, blocks=shapes, progress=None, **options).data["kernels"]
    estimates = [
        estimate_of([entry for entry in entries if entry["block"] == [*shape, 1, 1][:3]])
        for shape in shapes
    ]
    return survivors(shapes, estimates, margin)
