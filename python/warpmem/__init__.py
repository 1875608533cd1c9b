"""What a GPU kernel does to the memory system, without a GPU.

result = warpmem.sweep("transpose", params={"n": 1024}, vary={"pad": [0, 1]})
best = result.launches[0]
table = pandas.DataFrame(result.launches)
"""

from ._library import decode as _decode
from ._library import lib as _lib
from ._records import Record
from ._run import Progress
from .commands import (
    Builtin,
    Source,
    Workload,
    advise,
    analyze,
    check,
    diff,
    explain,
    gpus,
    patterns,
    read,
    sweep,
)
from .errors import Cancelled, Error, LaunchError, Status
from .results import Diff, Explanation, Report, Result, Verdict, from_json

__version__: str = _decode(_lib.wm_version())

__all__ = [
    "Builtin",
    "Cancelled",
    "Diff",
    "Error",
    "Explanation",
    "LaunchError",
    "Progress",
    "Record",
    "Report",
    "Result",
    "Source",
    "Status",
    "Verdict",
    "Workload",
    "advise",
    "analyze",
    "check",
    "diff",
    "explain",
    "from_json",
    "gpus",
    "patterns",
    "read",
    "sweep",
]
