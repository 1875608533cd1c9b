#!/usr/bin/env python3
"""Tunes the block shape of a CUDA kernel. It prunes anywhere, and times with CuPy on a GPU."""

import argparse
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from prune import Shape, prune_blocks

SOURCE = Path(__file__).with_name("edges.cu")
SIDES = [2**power for power in range(11)]


def measure(shapes: Sequence[Shape], n: int) -> dict[Shape, float]:
    """Each shape's median time in microseconds, over batches that hide Python's own time."""
    import cupy

    kernel = cupy.RawKernel(SOURCE.read_text(), "edges")
    arguments = cupy.ones((n, n), "float32"), cupy.empty((n, n), "float32"), cupy.int32(n)

    def batch(x: int, y: int, launches: int = 20) -> float:
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        for _ in range(launches):
            kernel((-(-n // x), -(-n // y)), (x, y), arguments)
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end)) * 1000 / launches

    return {shape: statistics.median(batch(*shape) for _ in range(9)) for shape in shapes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1024, help="the image's side (default: 1024)")
    parser.add_argument("--time", choices=["kept", "all"], help="which shapes to time on the GPU")
    given = parser.parse_args()
    shapes: list[Shape] = [(x, y) for x in SIDES for y in SIDES if 32 <= x * y <= 1024]
    start = time.perf_counter()
    kept = prune_blocks(SOURCE, shapes, args={"n": given.size}, domain="n,n", warm_l2=True)
    print(f"Kept {len(kept)} of {len(shapes)} shapes in {time.perf_counter() - start:.1f} s:")
    print(*(f"{x}x{y}" for x, y in kept))
    if given.time:
        times = measure(shapes if given.time == "all" else kept, given.size)
        for (x, y), taken in sorted(times.items(), key=lambda item: item[1]):
            print(f"{x:4}x{y:<4} {taken:8.1f} us  {'kept' if (x, y) in kept else 'pruned'}")


if __name__ == "__main__":
    main()
