"""The pruning of examples/autotune."""

import sys
import unittest
from pathlib import Path

import warpmem

sys.path.append(str(Path(__file__).resolve().parents[2] / "examples" / "autotune"))

from prune import Estimate, prune, prune_blocks, survivors


class Pruning(unittest.TestCase):
    def test_the_margin_counts_from_the_best_whole_estimate(self) -> None:
        estimates = [
            Estimate(125, True),
            Estimate(100, True),
            Estimate(126, True),
            None,
            Estimate(10, False),
        ]
        self.assertEqual(survivors("abcde", estimates, 0.25), ["a", "b", "e"])

    def test_columns_and_impossible_shapes_are_dropped(self) -> None:
        """Blocks one thread wide take 32 sectors for each request, where rows take 4."""
        shapes, size = [(1, 256), (256, 1), (64, 64)], {"nx": 512, "ny": 256}
        self.assertEqual(prune_blocks("matadd", shapes, params=size), [(256, 1)])
        kept = prune(shapes, lambda shape: warpmem.analyze("matadd", block=shape, params=size))
        self.assertEqual(kept, [(256, 1)])
