"""Flattens a result's JSON into records: dicts of numbers, strings, booleans and None."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Json = dict[str, Any]
Record = dict[str, Any]

# A suggestion can be several edits, whose texts are joined.
EDIT_SEPARATORS = {"kind": ", ", "title": "; ", "array": ", ", "reason": " ", "code": "\n"}


def _scalars(fields: Json, prefix: str = "") -> Record:
    return {
        prefix + key: value for key, value in fields.items() if not isinstance(value, dict | list)
    }


def _shape(key: str, sizes: list[int] | None) -> Record:
    """As the options take it, and by axis."""
    axes = {f"{key}_{axis}": sizes[i] if sizes else None for i, axis in enumerate("xyz")}
    return {key: "x".join(map(str, sizes)) if sizes else None, **axes}


def _misses(misses: Json | None) -> Record:
    return {
        f"{cache}_{cause}_misses": ((misses or {}).get(cache) or {}).get(cause)
        for cache in ("l1", "l2")
        for cause in ("cold", "capacity", "conflict")
    }


def launch_of(entry: Json) -> Iterator[Record]:
    record = {**_shape("grid", entry["grid"]), **_shape("domain", entry["domain"])}
    for group in ("totals", "summary", "occupancy", "timing"):
        record |= _scalars(entry[group] or {})
    own = _scalars(entry)
    for group in ("timing", "misses", "timeline"):  # null where they were not asked for
        own.pop(group, None)
    notes = " | ".join(f"{note['kind']}: {note['text']}" for note in entry["notes"])
    limits = " ".join(entry["occupancy"]["limits"] or ())
    yield {**own, **record, **_misses(entry["misses"]), "limits": limits, "notes": notes}


def sites_of(entry: Json) -> Iterator[Record]:
    for site in entry["sites"]:
        record = {**_scalars(site), "cause": (site["worst_request"] or {}).get("cause")}
        record.pop("worst_request", None)
        yield record


def suggestions_of(entry: Json) -> Iterator[Record]:
    advice = entry.get("advice") or {}
    for suggestion in advice.get("suggestions", ()):
        record = {
            key: separator.join(edit[key] for edit in suggestion["edits"] if edit[key]) or None
            for key, separator in EDIT_SEPARATORS.items()
        }
        record |= _scalars(suggestion)
        for side, figures in (("before", advice["before"]), ("after", suggestion["after"])):
            record |= _scalars(figures, f"{side}_") | _shape(f"{side}_block", figures["block"])
        yield record


def reason_of(entry: Json) -> Iterator[Record]:
    yield {"reason": entry["reason"]}


def records(data: Json, key: str, rows_of: Callable[[Json], Iterable[Record]]) -> list[Record]:
    """The rows of each entry of data[key], led by what tells the entries apart."""
    entries = [(job, entry) for job in data.get("jobs") or [data] for entry in job[key]]
    rows = []
    for number, (job, entry) in enumerate(entries):
        lead = {"entry": number, **{each: job[each] for each in ("job", "gpu") if each in job}}
        lead |= {"name": entry["name"], "workload": entry["workload"] or job["workload"]}
        lead |= {"result_partial": job["partial"], **_shape("block", entry["block"])}
        lead["sampled"] = entry.get("sampled", False)
        rows += [(lead, entry["params"], row) for row in rows_of(entry)]
    taken = {column for lead, _, row in rows for column in (*lead, *row)}
    return [
        lead
        | {f"params.{name}" if name in taken else name: value for name, value in params.items()}
        | {column: value for column, value in row.items() if column not in lead}
        for lead, params, row in rows
    ]
