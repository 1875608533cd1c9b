"""Progress, interrupts, threads and memory."""

import ctypes
import gc
import os
import signal
import tempfile
import threading
import unittest
from pathlib import Path

from kernels import COLUMN, STRIDED

import warpmem
from warpmem._library import Handle


def sweep(progress: warpmem.Progress, count: int = 3, jobs: int = 1) -> warpmem.Result:
    strides = {"stride": range(count)}
    return warpmem.sweep(STRIDED, block=1, vary=strides, progress=progress, jobs=jobs)


class MallocInfo(ctypes.Structure):
    _fields_ = [
        ("before", ctypes.c_size_t * 7),
        ("in_use", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    ]


class Running(unittest.TestCase):
    def test_progress_counts_configurations(self) -> None:
        calls: list[tuple[int, int]] = []
        sweep(lambda done, total: calls.append((done, total)), jobs=2)
        self.assertEqual(calls, [(0, 3), (1, 3), (2, 3), (3, 3)])

    def test_false_cancels(self) -> None:
        with self.assertRaises(warpmem.Cancelled):
            sweep(lambda done, _: done < 1)
        with self.assertRaises(warpmem.Cancelled):
            warpmem.diff(COLUMN, blocks=[32], after={"pad": 1}, progress=lambda *_: False)

    def test_the_exception_of_a_callback_arrives(self) -> None:
        with self.assertRaises(ZeroDivisionError):
            sweep(lambda done, _: 1 / (2 - done), jobs=2)

    def test_an_interrupt_stops_a_sweep(self) -> None:
        calls: list[int] = []

        def interrupt_once(done: int, _total: int) -> None:
            calls.append(done)
            if done == 1:
                os.kill(os.getpid(), signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with self.assertRaises(KeyboardInterrupt):
            sweep(interrupt_once, count=50_000)
        self.assertLess(calls[-1], 50_000)
        self.assertEqual(threading.active_count(), 1)

    def test_python_runs_while_the_library_waits(self) -> None:
        """With the GIL held, nobody could write to the pipe that the library is reading."""
        with tempfile.TemporaryDirectory() as folder:
            pipe = Path(folder, "pipe")
            os.mkfifo(pipe)
            writer = threading.Thread(target=pipe.write_text, args=[STRIDED.text], daemon=True)
            writer.start()
            self.assertEqual(warpmem.analyze(pipe, block=32).sites[0]["sectors"], 4)
            writer.join()

    @unittest.skipUnless(hasattr(ctypes.CDLL(None), "mallinfo2"), "there is no mallinfo2")
    def test_nothing_is_left_in_the_heap(self) -> None:
        heap = ctypes.CDLL(None).mallinfo2
        heap.restype = MallocInfo

        def in_use_after(rounds: int) -> int:
            for _ in range(rounds):
                result = warpmem.sweep(COLUMN, block=32, gpu="a100")
                str(warpmem.diff(result, COLUMN, blocks=[32]))
                str(warpmem.explain(result))
                str(warpmem.check(result, baseline=result))
                self.assertRaises(warpmem.Cancelled, sweep, lambda *_: False)
            gc.collect()
            return int(heap().in_use)

        # The allocator's own caches grow by up to 10 KB before they settle.
        before = in_use_after(3)
        self.assertLess(in_use_after(20) - before, 20_000)
        self.assertFalse([each for each in gc.get_objects() if isinstance(each, Handle)])
