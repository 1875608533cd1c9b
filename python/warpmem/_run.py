"""Runs a long call so that it reports its progress and can be interrupted."""

import threading
from collections.abc import Callable

from ._library import Handle, ProgressFunction, create, lib

Progress = Callable[[int, int], object]


class _Run:
    def __init__(self, progress: Progress | None, owners: object) -> None:
        self.progress = progress
        self.owners = owners
        self.interrupted = False
        self.failure: BaseException | None = None
        self.handle: Handle | None = None
        self.ended = threading.Event()

    def goes_on(self, _context: int, done: int, total: int) -> bool:
        """No exception can pass through C, so it is kept until the library has returned."""
        if self.interrupted:
            return False
        try:
            return self.progress is None or self.progress(done, total) is not False
        except BaseException as error:  # noqa: BLE001 - outcome() raises it
            self.failure = error
            return False

    def work(self, name: str, inputs: tuple[object, ...], options: Handle) -> None:
        callback = ProgressFunction(self.goes_on)
        lib.wm_options_on_progress(options, callback, None)
        try:
            self.handle = create(name, *inputs, options)
        except BaseException as error:  # noqa: BLE001 - outcome() raises it
            self.failure = self.failure or error
        finally:
            lib.wm_options_on_progress(options, ProgressFunction(0), None)
            self.ended.set()

    def outcome(self) -> Handle:
        try:
            if self.failure is not None:
                raise self.failure
        finally:
            self.failure = None  # its traceback holds this object
        assert self.handle is not None
        return self.handle


def run(
    name: str,
    *inputs: object,
    options: Handle,
    progress: Progress | None = None,
    owners: object = None,
) -> Handle:
    """Calls `name` with the inputs, the options and a wm_error. `owners` are the handles that
    the inputs point to.

    Python handles signals only in its main thread, and not while that is in C. So another thread
    makes the call, and keeps its arguments alive even if a second interrupt ends the wait."""
    own = _Run(progress, owners)
    if threading.current_thread() is not threading.main_thread():
        own.work(name, inputs, options)
        return own.outcome()
    worker = threading.Thread(target=own.work, args=(name, inputs, options), name="warpmem")
    try:
        worker.start()
        own.ended.wait()
    finally:
        own.interrupted = True
        if worker.is_alive():
            worker.join()
    return own.outcome()
