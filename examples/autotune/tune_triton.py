#!/usr/bin/env python3
"""Prunes the configs of triton.autotune. It needs a GPU, PyTorch and Triton."""

import argparse
import time
from typing import Any

import torch
import triton
import triton.language as tl

import warpmem
from prune import prune

SIDES = (4, 16, 64, 128)
CONFIGS = [
    triton.Config({"ROWS": rows, "COLS": cols}, num_warps=warps)
    for rows in SIDES
    for cols in SIDES
    for warps in (2, 8)
]


@triton.jit
def transpose(x, y, n, ROWS: tl.constexpr, COLS: tl.constexpr):  # type: ignore[no-untyped-def]
    row = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    col = tl.program_id(0) * COLS + tl.arange(0, COLS)[None, :]
    inside = (row < n) & (col < n)
    tl.store(y + col * n + row, tl.load(x + row * n + col, mask=inside), mask=inside)


def grid(meta: dict[str, Any]) -> tuple[int, int]:
    return triton.cdiv(meta["n"], meta["COLS"]), triton.cdiv(meta["n"], meta["ROWS"])


def shortlist(configs: list[Any], arguments: dict[str, Any], **_launch: object) -> list[Any]:
    """Triton's early_config_prune. Triton keeps what warmup() compiles, and launches nothing."""
    kernels = {
        config: transpose.warmup(*arguments.values(), grid=grid, **config.all_kwargs())
        for config in configs
    }

    def replay(config: triton.Config) -> warpmem.Result:
        return warpmem.analyze(
            warpmem.Source(kernels[config].asm["ptx"], "transpose.ptx"),
            args={"arg2": arguments["n"]},
            grid=grid(arguments | config.kwargs),
            smem=kernels[config].metadata.shared,
            jobs=1,
        )

    start = time.perf_counter()
    kept = prune(configs, replay)
    print(f"Kept {len(kept)} of {len(configs)} configs in {time.perf_counter() - start:.1f} s")
    return kept


def tune(name: str, x: torch.Tensor, **settings: object) -> dict[Any, float]:
    """Runs the autotuner, and returns the microseconds of each config that it timed."""
    y = torch.empty_like(x)
    tuned = triton.autotune(CONFIGS, key=["n"], **settings)(transpose)
    tuned[grid](x, y, len(x))
    assert torch.equal(y, x.T)
    times = {config: 1000 * median for config, (median, *_) in tuned.configs_timings.items()}
    print(f"{name}: timed {len(times)} configs in {tuned.bench_time:.1f} s")
    print(f"  the best takes {times[tuned.best_config]:.1f} us: {tuned.best_config}")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=4096, help="the matrix's side (default: 4096)")
    parser.add_argument("--compare", action="store_true", help="tune again without pruning")
    given = parser.parse_args()
    x = torch.rand(given.size, given.size, device="cuda")
    kept = tune("Pruned", x, prune_configs_by={"early_config_prune": shortlist})
    if given.compare:
        for config, taken in sorted(tune("Whole", x).items(), key=lambda item: item[1]):
            verdict = "kept" if config in kept else "pruned"
            print(f"{taken:8.1f} us  {verdict:6}  {config.kwargs}, {config.num_warps} warps")


if __name__ == "__main__":
    main()
