"""Spells Python's keywords and values as wm_options_set takes them."""

import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeGuard

from ._library import Handle, create, decode, encode, file_name, perform

RENAMED = {"params": "set", "args": "arg", "defines": "D", "includes": "I"}
SHAPES = {"block", "grid", "domain", "block-index"}
# Left out, these mean "all", which is not what an empty list says.
CHOICES = {"blocks", "kernel", "tune", "launch"}
# These add to earlier calls. Any other would keep only the last of several values.
REPEATED = {
    *CHOICES,
    *RENAMED.values(),
    "vary",
    "before",
    "after",
    "max",
    "min",
    "waive",
    "tolerance",
}


def _is_several(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _word(value: object) -> str:
    if isinstance(value, os.PathLike):
        return decode(file_name(value))
    if isinstance(value, str | bytes):
        return decode(encode(value))
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    raise TypeError(f"expected a number, a string or a path, not {type(value).__name__}")


def _shape(value: object) -> str:
    return "x".join(map(_word, value)) if _is_several(value) else _word(value)


def _listed(value: object) -> str:
    return ",".join(map(_shape, value)) if _is_several(value) else _word(value)


def _argument(value: object) -> str:
    if isinstance(value, os.PathLike):
        return f"file:{_word(value)}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_argument, value))}]"
    if _is_several(value):
        raise TypeError("give an array as a list, or as the Path of what numpy.save wrote")
    return _word(value)


def _setting(name: str, key: object, value: object) -> str:
    if name == "D" and value is None:
        return _word(key)
    spell = {"arg": _argument, "vary": _listed, "before": _listed, "after": _listed}
    return f"{_word(key)}={spell.get(name, _word)(value)}"


def _values(name: str, value: object) -> Iterator[str]:
    """The text for each call of wm_options_set."""
    if value is None or value is False:
        return
    if value is True:
        yield ""
    elif name not in REPEATED:
        yield _listed(value) if name in SHAPES else _word(value)
    elif isinstance(value, Mapping):
        yield from (_setting(name, key, each) for key, each in value.items())
    else:
        items = list(value) if _is_several(value) else [value]
        if not items and name in CHOICES:
            raise ValueError("there is nothing in the list")
        yield from map({"arg": _argument, "blocks": _shape}.get(name, _word), items)


def make_options(keywords: Mapping[str, object]) -> Handle:
    options = create("wm_options_new")
    for keyword, value in keywords.items():
        name = RENAMED.get(keyword, keyword.replace("_", "-"))
        try:
            texts = list(_values(name, value))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{keyword}: {error}") from None
        for text in texts:
            perform("wm_options_set", options, encode(name), encode(text))
    return options
