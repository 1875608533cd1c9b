"""The commands. Their keywords are the command line's options: see docs/python.md."""

import ctypes
import itertools
from dataclasses import dataclass
from typing import NamedTuple

from ._library import AnyPath, BuiltinEntry, Handle, create, decode, encode, file_name, lib, perform
from ._options import make_options
from ._run import Progress, run
from .errors import Error, Status
from .results import Diff, Explanation, Result, Verdict, from_json

CHECK_KEYWORDS = {"max", "min", "waive", "tolerance", "source_root"}
SIDE_KEYWORDS = {"before", "after"}
REQUEST_KEYWORDS = {"line", "site", "block_index", "warp", "request"}
SWEEP_KEYWORDS = {"blocks", "vary"}
# The library passes over an option that is another command's, and the caller would never know.
OWN_KEYWORDS = {
    "analyze": {"array"},
    "advise": {"array"},
    "sweep": {*SWEEP_KEYWORDS, "shard", "array"},
    "explain": {*REQUEST_KEYWORDS, "array"},
    "diff": SWEEP_KEYWORDS | SIDE_KEYWORDS,
    "check": SWEEP_KEYWORDS | CHECK_KEYWORDS,
}


@dataclass(frozen=True)
class Source:
    """The text of a pattern or of PTX. `name` stands for the file in messages and reports."""

    text: str | bytes
    name: str = "inline"


Workload = AnyPath | Source


def _refuse(keywords: dict[str, object], unfit: set[str], taker: str) -> None:
    for keyword, value in keywords.items():
        if keyword in unfit and value is not None:
            raise Error(f"{taker} takes no option '{keyword}'", Status.USAGE)


def _options(command: str, keywords: dict[str, object]) -> Handle:
    others = set().union(*OWN_KEYWORDS.values(), {"baseline"}) - OWN_KEYWORDS[command]
    _refuse(keywords, others, command)
    return make_options(keywords)


def _refuse_to_replay(keywords: dict[str, object], fit: set[str]) -> None:
    _refuse(keywords, set(keywords) - fit - {"jobs"}, "a result is not replayed, so it")


def _open(kind: str, workload: Workload) -> Handle:
    if isinstance(workload, Source):
        return create(f"wm_{kind}_from_text", encode(workload.name), encode(workload.text))
    return create(f"wm_{kind}_open", file_name(workload))


def _result_of(
    subject: Workload | Result, options: Handle, progress: Progress | None
) -> tuple[Result, bool]:
    """The result, and whether a workload was replayed for it."""
    if isinstance(subject, Result):
        return subject, False
    operand = _open("operand", subject)
    handle = run("wm_operand_result", operand, options=options, progress=progress)
    return Result(handle), bool(lib.wm_operand_workload(operand))


def analyze(workload: Workload, /, **options: object) -> Result:
    """Replays one launch of each kernel, or each launch of a trace."""
    settings = _options("analyze", options)
    return Result(run("wm_analyze", _open("workload", workload), options=settings))


def advise(workload: Workload, /, **options: object) -> Result:
    """Analyzes, and searches for changes that remove waste: see `Result.suggestions`."""
    settings = _options("advise", options)
    return Result(run("wm_advise", _open("workload", workload), options=settings))


def sweep(*workloads: Workload, progress: Progress | None = None, **options: object) -> Result:
    """Replays each of `blocks` with each combination in `vary`, and ranks them.

    `progress(done, total)` is called from any thread, but never from two at once. It stops the
    sweep by returning False or by raising an exception."""
    settings = _options("sweep", options)
    handles = [_open("workload", workload) for workload in workloads]
    array = (ctypes.c_void_p * len(handles))(*handles)
    return Result(
        run(
            "wm_sweep_several",
            array,
            len(array),
            options=settings,
            progress=progress,
            owners=handles,
        )
    )


def explain(subject: Workload | Result, /, **options: object) -> Explanation:
    """Picks a request, by default the worst of the worst site, and names the cause of its cost."""
    settings = _options("explain", options)
    if isinstance(subject, Result):
        result = from_json(subject.render("json"))  # explaining changes what a handle renders
    else:
        operand = _open("operand", subject)
        if workload := lib.wm_operand_workload(operand):
            return Explanation(run("wm_explain", workload, options=settings, owners=operand))
        result = Result(create("wm_operand_result", operand, None))
    _refuse_to_replay(options, OWN_KEYWORDS["explain"] | {"kernel", "launch", "block"})
    perform("wm_result_explain", result._handle, settings)
    return Explanation(result._handle)


def diff(
    first: Workload | Result,
    second: Workload | Result | None = None,
    /,
    *,
    progress: Progress | None = None,
    **options: object,
) -> Diff:
    """Compares two workloads or results, or a workload or saved result with a profile.

    `before` and `after` hold settings for one side alone. With those, one workload can be both."""
    settings = _options("diff", options)
    if second is None and not any(options.get(side) for side in SIDE_KEYWORDS):
        raise Error("diff needs two sides, or one workload with before or after", Status.USAGE)
    if isinstance(first, Result) or isinstance(second, Result):
        _refuse(options, SIDE_KEYWORDS, "a diff with a Result")
        assert second is not None
        before, replayed_before = _result_of(first, settings, progress)
        after, replayed_after = _result_of(second, settings, progress)
        if not replayed_before and not replayed_after:
            _refuse_to_replay(options, set())
        return Diff(create("wm_diff_results", before._handle, after._handle), before, after)
    operands = [_open("operand", side) for side in (first, second) if side is not None]
    if not any(map(lib.wm_operand_workload, operands)):
        _refuse_to_replay(options, set())
    sides = operands[0], operands[-1]
    return Diff(run("wm_diff_operands", *sides, options=settings, progress=progress), operands)


def check(
    subject: Workload | Result,
    /,
    *,
    baseline: AnyPath | Result | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Verdict:
    """Holds a workload or a result to the budgets in `max` and `min`, and to a baseline.

    A broken budget is no error, but a verdict that is false."""
    settings = _options("check", options)
    perform("wm_check_budgets", settings, baseline is not None)
    if baseline is not None and not isinstance(baseline, Result):
        perform("wm_options_set", settings, b"baseline", file_name(baseline))
        baseline = read(baseline)
    result, replayed = _result_of(subject, settings, progress)
    if not replayed:
        _refuse_to_replay(options, CHECK_KEYWORDS)
    earlier = baseline._handle if baseline else None
    return Verdict(create("wm_result_check", result._handle, earlier, settings))


def read(path: AnyPath, /, *more: AnyPath) -> Result:
    """Reads a result that was saved as JSON, or merges several, such as a sweep's shards."""
    names = [file_name(each) for each in (path, *more)]
    return Result(create("wm_result_read", (ctypes.c_char_p * len(names))(*names), len(names)))


class Builtin(NamedTuple):
    name: str
    description: str
    text: str


def _builtins(kind: int) -> list[Builtin]:
    entry = BuiltinEntry()
    there = itertools.takewhile(lambda i: lib.wm_builtin_at(kind, i, entry), itertools.count())
    return [Builtin(*map(decode, (entry.name, entry.description, entry.text))) for _ in there]


def patterns() -> list[Builtin]:
    """The built-in patterns, by name."""
    return _builtins(0)


def gpus() -> list[Builtin]:
    """The built-in GPU presets, by name."""
    return _builtins(1)
