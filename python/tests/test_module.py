"""Each command gives the figures that were worked out by hand, as flat records."""

import importlib.util
import json
import os
import pickle
import struct
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from kernels import COLUMN, GATHER, STRIDED

import warpmem
from warpmem import Source, Status


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_analyze_counts_sectors(self) -> None:
        result = warpmem.analyze(STRIDED, block=(32, 2), params={"stride": 2}, gpu="a100")
        (launch,), (site,) = result.launches, result.sites
        wanted = {"block": "32x2x1", "block_y": 2, "stride": 2, "gpu": "a100", "entry": 0}
        self.assertLessEqual((wanted | {"global_load_sectors": 16}).items(), launch.items())
        wanted |= {"source": "inline:3", "requests": 2, "sectors": 16, "ideal_sectors": 8}
        self.assertLessEqual(wanted.items(), site.items())

    def test_sweep_tries_each_combination(self) -> None:
        result = warpmem.sweep(STRIDED, blocks=[32, (32, 2), 2048], vary={"stride": range(1, 3)})
        sectors = {(row["block_y"], row["stride"]): row["sectors"] for row in result.sites}
        self.assertEqual(sectors, {(1, 1): 4, (1, 2): 8, (2, 1): 8, (2, 2): 16})
        self.assertEqual([row["block_x"] for row in result.skipped], [2048, 2048])
        self.assertIn("1024", result.skipped[0]["reason"])

    def test_sweep_ranks_several_workloads(self) -> None:
        result = warpmem.sweep(STRIDED, Source(COLUMN.text, "column"), block=32)
        wavefronts = {row["workload"]: row["shared_wavefronts"] for row in result.launches}
        self.assertEqual(wavefronts, {"inline": 0, "column": 32})

    def test_ptx_takes_lists_and_files(self) -> None:
        indices = [8 * (lane % 5) for lane in range(32)]  # five sectors
        path = self.folder / "indices.bin"
        path.write_bytes(struct.pack("32i", *indices))
        for args in [indices], {"index": path}:
            result = warpmem.analyze(GATHER, block=32, grid=1, regs=16, args=args)
            self.assertEqual([site["sectors"] for site in result.sites], [4, 5, 1])

    def test_advise_removes_the_conflicts(self) -> None:
        rows = {row["kind"]: row for row in warpmem.advise(COLUMN, block=32).suggestions}
        for kind, shared_bytes in ("padding", 32 * 33 * 4), ("swizzle", 32 * 32 * 4):
            wanted = {"before_shared_wavefronts": 32, "after_shared_wavefronts": 1}
            wanted |= {"after_shared_bytes": shared_bytes}
            self.assertLessEqual(wanted.items(), rows[kind].items())

    def test_explain_leaves_a_result_as_it_was(self) -> None:
        result = warpmem.analyze(COLUMN, block=32)
        before = str(result)
        result.save(self.folder / "saved.json")
        for explanation in (
            warpmem.explain(COLUMN, block=32),
            warpmem.explain(result, array="t"),
            warpmem.explain(self.folder / "saved.json"),
        ):
            self.assertEqual(explanation.cause, "column_walk")
            self.assertEqual(explanation.data["offsets"], list(range(0, 4096, 128)))
        self.assertEqual(str(result), before)

    def test_diff_takes_workloads_and_results(self) -> None:
        plain = warpmem.analyze(COLUMN, block=32)
        for diff in (
            warpmem.diff(COLUMN, before={"block": (32, 1)}, after={"block": 32, "pad": 1}),
            warpmem.diff(plain, COLUMN, block=32, params={"pad": 1}),
        ):
            self.assertTrue(diff.changed)
            self.assertEqual(diff.data["kernels"][0]["figures"]["shared_wavefronts"]["change"], -31)
        self.assertFalse(warpmem.diff(plain, plain).changed)

    def test_check_holds_budgets_and_baselines(self) -> None:
        verdict = warpmem.check(COLUMN, block=32, max={"shared_bank_conflicts": 30})
        self.assertFalse(verdict)
        self.assertEqual([(row["line"], row["value"]) for row in verdict.findings], [(3, 31)])
        verdict.save(self.folder / "found.sarif")
        self.assertEqual(json.loads((self.folder / "found.sarif").read_text())["version"], "2.1.0")
        self.assertTrue(warpmem.check(COLUMN, block=32, max=["shared_bank_conflicts=31"]))
        padded = warpmem.analyze(COLUMN, block=32, params={"pad": 1})
        padded.save(self.folder / "padded.json")
        self.assertTrue(warpmem.check(padded, baseline=self.folder / "padded.json"))
        worse = Source(str(COLUMN.text).replace("+ pad", "+ pad - 1"))
        self.assertFalse(warpmem.check(worse, block=32, params={"pad": 1}, baseline=padded))

    def test_results_survive_files_shards_and_pickles(self) -> None:
        def sweep(shard: str | None) -> warpmem.Result:
            return warpmem.sweep(STRIDED, block=32, vary={"stride": [1, 2, 4]}, shard=shard)

        paths = [self.folder / f"{part}.json" for part in range(2)]
        for part, path in enumerate(paths):
            sweep(f"{part}/2").save(path)
        whole = sweep(None)
        self.assertEqual(warpmem.read(*paths).sites, whole.sites)
        self.assertEqual(pickle.loads(pickle.dumps(whole)).launches, whole.launches)
        whole.save(self.folder / "whole.csv")
        self.assertEqual((self.folder / "whole.csv").read_text(), whole.render("csv"))

    def test_records_are_flat_and_have_the_columns_of_csv(self) -> None:
        result = warpmem.advise(COLUMN, block=32, misses=True, timeline=0)
        for row in (*result.launches, *result.sites, *result.suggestions):
            for value in row.values():
                self.assertIsInstance(value, int | float | str | None)
        columns = set(result.render("csv").splitlines()[0].split(","))
        self.assertEqual(columns - set(result.launches[0]), set())

    def test_a_parameter_never_hides_a_figure(self) -> None:
        source = Source("param width = 7; global float a[32]; load a[threadIdx.x];")
        (site,) = warpmem.analyze(source, block=32).sites
        self.assertEqual((site["width"], site["params.width"]), (4, 7))

    @unittest.skipUnless(importlib.util.find_spec("pandas"), "pandas is not installed")
    def test_pandas_takes_the_records(self) -> None:
        import pandas

        result = warpmem.sweep(STRIDED, blocks=[32, 64], vary={"stride": [1, 8]})
        frame = pandas.DataFrame(result.sites)
        # 64 threads at a stride of 8 floats still take a sector each.
        self.assertEqual(frame.groupby("stride").sectors.sum().to_dict(), {1: 12, 8: 96})
        again = warpmem.analyze(STRIDED, block=32, params={"stride": frame.stride.max()})
        self.assertEqual(again.sites[0]["sectors"], 32)

    def test_bytes_that_are_not_utf8_survive(self) -> None:
        path = self.folder / os.fsdecode(b"caf\xe9.wm")
        path.write_bytes(b"global float a[32]; load a[threadIdx.x]; // \xff\n")
        ways: list[warpmem.Workload] = [path, str(path), bytes(path)]
        for name in (*ways, Source(path.read_bytes(), path.name)):
            result = warpmem.analyze(name, block=32)
            self.assertEqual(result.sites[0]["sectors"], 4)
            self.assertTrue(result.sites[0]["source"].endswith("caf\xe9.wm:1"))  # as Latin-1
        result.save(path.with_suffix(".json"))
        self.assertIn(b"caf\xe9.json", os.listdir(bytes(self.folder)))
        with self.assertRaisesRegex(warpmem.Error, "caf.+missing"):
            warpmem.analyze(path.with_suffix(".missing"))

    def test_builtins_are_listed_with_their_text(self) -> None:
        self.assertIn("h100", [gpu.name for gpu in warpmem.gpus()])
        (vecadd,) = (each for each in warpmem.patterns() if each.name == "vecadd")
        ways: list[warpmem.Workload] = [vecadd.name, Source(vecadd.text)]
        for workload in ways:
            result = warpmem.analyze(workload, params={"n": 64}, block=32)
            self.assertEqual(result.launches[0]["global_load_sectors"], 2 * 64 * 4 // 32)

    def test_errors_carry_status_and_message(self) -> None:
        result = warpmem.analyze(STRIDED, block=32)
        cases: tuple[tuple[Callable[[], object], Status, str], ...] = (
            (lambda: warpmem.analyze(Source("load b[0];")), Status.INPUT, "inline:1"),
            (lambda: warpmem.analyze(Path("vecadd")), Status.INPUT, "./vecadd"),
            (lambda: warpmem.analyze(STRIDED, block=2048), Status.LAUNCH, "1024"),
            (lambda: warpmem.analyze(STRIDED, blok=32), Status.USAGE, "blok"),
            (lambda: warpmem.analyze(STRIDED, vary={"stride": [1]}), Status.USAGE, "vary"),
            (lambda: warpmem.check(result, min={"width": 4}, gpu="a100"), Status.USAGE, "gpu"),
            (lambda: warpmem.diff(result), Status.USAGE, "two sides"),
            (lambda: warpmem.from_json("{"), Status.INPUT, "JSON text"),
            (lambda: result.render("pdf"), Status.USAGE, "pdf"),
        )
        for call, status, words in cases:
            with self.subTest(words), self.assertRaises(warpmem.Error) as caught:
                call()
            copy = pickle.loads(pickle.dumps(caught.exception))
            self.assertEqual((copy.status, words in str(copy)), (status, True), copy)

    def test_values_that_would_be_misread_are_refused(self) -> None:
        with self.assertRaisesRegex(TypeError, "gpu: .* not list"):
            warpmem.analyze(STRIDED, gpu=["a100", "h100"])
        with self.assertRaisesRegex(ValueError, "blocks: .*nothing"):
            warpmem.sweep(STRIDED, blocks=[])
        with self.assertRaisesRegex(ValueError, "NUL"):
            warpmem.analyze(Source("global float a[1];\0 load a[0];"))
