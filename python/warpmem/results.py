"""What the commands return. Each frees its part of the library's memory when it is dropped."""

import ctypes
import json
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar

from . import _records
from ._library import AnyPath, Handle, create, decode, encode, file_name, lib, perform
from ._records import Json, Record


class Report:
    """Something that the library can render. Printing it gives the command line's text."""

    _kind: ClassVar[str] = "result"

    def __init__(self, handle: Handle, *lenders: object) -> None:
        self._handle = handle
        self._lenders = lenders  # what the handle points into

    def render(self, format: str = "text") -> str:
        """The report in one of the command's formats, such as "md", "html" or "json"."""
        text = create(f"wm_{self._kind}_render", self._handle, encode(format))
        return decode(ctypes.string_at(text))

    def save(self, path: AnyPath, format: str | None = None) -> None:
        """Writes the report, whole or not at all. The format defaults to the path's ending."""
        name = file_name(path)
        chosen = encode(format) if format else self._format_for(name)
        perform(f"wm_{self._kind}_write", self._handle, chosen, name)

    def _format_for(self, name: bytes) -> bytes:
        return bytes(lib.wm_format_for_path(name))

    @cached_property
    def data(self) -> Json:
        """All of it, nested as in the command's JSON."""
        data: Json = json.loads(self.render("json"))
        return data

    def __str__(self) -> str:
        return self.render()


class Result(Report):
    """The figures of launches, or of a sweep's configurations. It can be pickled."""

    @cached_property
    def launches(self) -> list[Record]:
        """A record for each launch in order, or for each configuration, fastest first."""
        return _records.records(self.data, "kernels", _records.launch_of)

    @cached_property
    def sites(self) -> list[Record]:
        """A record for each load, store and atomic of each of `launches`."""
        return _records.records(self.data, "kernels", _records.sites_of)

    @cached_property
    def suggestions(self) -> list[Record]:
        """A record for each change that was advised, the best of each launch first."""
        return _records.records(self.data, "kernels", _records.suggestions_of)

    @cached_property
    def skipped(self) -> list[Record]:
        """A record for each configuration that could not launch, with the `reason`."""
        return _records.records(self.data, "skipped", _records.reason_of)

    def __repr__(self) -> str:
        return f"<warpmem.Result of {self.data.get('workload')!r}: {len(self.launches)} launches>"

    def __reduce__(self) -> tuple[Callable[[str], "Result"], tuple[str]]:
        return from_json, (self.render("json"),)


def from_json(text: str | bytes) -> Result:
    """The result that `render("json")` gave this text for."""
    return Result(create("wm_result_from_json", b"JSON text", encode(text)))


class Explanation(Report):
    """One request, lane by lane."""

    @property
    def cause(self) -> str:
        """The largest cause of its cost, such as "column_walk"."""
        return str(self.data["cause"])


class Diff(Report):
    """Two results, compared by launch and by line."""

    _kind = "diff"

    @property
    def changed(self) -> bool:
        """Whether any figure differs. Beside a profile: whether an exact one disagrees."""
        return bool(self.data["changed"])


class Verdict(Report):
    """The outcome of a check. It is true if the check passed."""

    _kind = "verdict"

    @property
    def passed(self) -> bool:
        return bool(self.data["passed"])

    @property
    def findings(self) -> list[Record]:
        """A record for each broken budget and each regression, waived or not."""
        return list(self.data["findings"])

    def _format_for(self, name: bytes) -> bytes:
        return b"sarif" if name.lower().endswith(b".sarif") else super()._format_for(name)

    def __bool__(self) -> bool:
        return self.passed
