"""Finds libwarpmem and declares the part of warpmem.h that the module uses.

ctypes releases the GIL for each call."""

import ctypes
import ctypes.util
import os
from ctypes import POINTER, c_bool, c_char, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, ClassVar

from .errors import Error, Status, error_for

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Handle(c_void_p):
    """Owns what a function returned. ctypes makes it, so not even an interrupt can lose it."""

    release: ClassVar[Any]

    def __del__(self) -> None:
        self.release(self)


class Failure(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", c_char * 1024)]

    def exception(self) -> Error:
        return error_for(decode(self.message), Status(self.status))


class BuiltinEntry(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("text", c_char_p), ("description", c_char * 128)]


ProgressFunction = ctypes.CFUNCTYPE(c_bool, c_void_p, c_uint64, c_uint64)


def _locate() -> str:
    """WARPMEM_LIBRARY means what it does to setup.py."""
    bundled = Path(__file__).with_name("libwarpmem.so")
    chosen = os.environ.get("WARPMEM_LIBRARY") or (str(bundled) if bundled.exists() else "system")
    if chosen == "system":
        return ctypes.util.find_library("warpmem") or bundled.name
    return os.path.abspath(chosen)


def _declare(library: ctypes.CDLL) -> None:
    def owned(kind: str) -> type[Handle]:
        release = getattr(library, f"wm_{kind}_free")
        release.restype, release.argtypes = None, [c_void_p]
        return type(kind, (Handle,), {"release": release})

    options, workload, operand, result, diff, verdict, text = map(
        owned, ("options", "workload", "operand", "result", "diff", "verdict", "text")
    )
    handle, string, err = c_void_p, c_char_p, POINTER(Failure)
    prototypes: dict[str, tuple[Any, ...]] = {
        "wm_version": (string,),
        "wm_builtin_at": (c_bool, c_int, c_size_t, POINTER(BuiltinEntry)),
        "wm_format_for_path": (string, string),
        "wm_options_new": (options, err),
        "wm_options_set": (c_int, handle, string, string, err),
        "wm_options_on_progress": (None, handle, ProgressFunction, c_void_p),
        "wm_workload_open": (workload, string, err),
        "wm_workload_from_text": (workload, string, string, err),
        "wm_operand_open": (operand, string, err),
        "wm_operand_from_text": (operand, string, string, err),
        "wm_operand_workload": (handle, handle),
        "wm_operand_result": (result, handle, handle, err),
        "wm_analyze": (result, handle, handle, err),
        "wm_advise": (result, handle, handle, err),
        "wm_explain": (result, handle, handle, err),
        "wm_sweep_several": (result, POINTER(handle), c_size_t, handle, err),
        "wm_result_read": (result, POINTER(string), c_size_t, err),
        "wm_result_from_json": (result, string, string, err),
        "wm_result_explain": (c_int, handle, handle, err),
        "wm_diff_results": (diff, handle, handle, err),
        "wm_diff_operands": (diff, handle, handle, handle, err),
        "wm_check_budgets": (c_int, handle, c_bool, err),
        "wm_result_check": (verdict, handle, handle, handle, err),
    }
    for kind in ("result", "diff", "verdict"):
        prototypes[f"wm_{kind}_render"] = (text, handle, string, err)
        prototypes[f"wm_{kind}_write"] = (c_int, handle, string, string, err)
    for name, (returned, *parameters) in prototypes.items():
        function = getattr(library, name)
        function.restype, function.argtypes = returned, parameters


def _load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(_locate())
        _declare(library)
    except (OSError, AttributeError) as error:
        raise ImportError(
            f"cannot load warpmem's library: {error}. Install warpmem, or set WARPMEM_LIBRARY to "
            "the path of a libwarpmem.so that is as new as this module"
        ) from None
    return library


lib = _load()


def create(name: str, *arguments: object) -> Handle:
    """Calls a function that returns a handle or NULL, with a wm_error after the arguments."""
    failure = Failure()
    handle: Handle = getattr(lib, name)(*arguments, failure)
    if not handle:
        raise failure.exception()
    return handle


def perform(name: str, *arguments: object) -> None:
    """The same for a function that returns a status."""
    failure = Failure()
    if getattr(lib, name)(*arguments, failure) != Status.OK:
        raise failure.exception()


def encode(text: AnyPath) -> bytes:
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in data:
        raise ValueError(f"{data[:60]!r} holds a NUL, at which the library would stop reading")
    return data


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def file_name(path: AnyPath) -> bytes:
    """A Path is always a file, even if it is called "-" or like something that is built in."""
    name = encode(path)
    return b"./" + name if isinstance(path, os.PathLike) and b"/" not in name else name
