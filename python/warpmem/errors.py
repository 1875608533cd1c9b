"""The library's errors, as exceptions."""

import enum


class Status(enum.IntEnum):
    """The header's wm_status."""

    OK = 0
    USAGE = 1
    INPUT = 2
    LAUNCH = 3
    LIMIT = 4
    IO = 5
    MEMORY = 6
    CANCELLED = 7


class Error(Exception):
    """What the library refused or failed to do. `message` says where, why and what to do."""

    def __init__(self, message: str, status: Status) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return self.message


class LaunchError(Error):
    """This block shape or these parameters cannot run; others may."""


class Cancelled(Error):
    """The progress callback asked to stop."""


def error_for(message: str, status: Status) -> Error:
    kinds = {Status.LAUNCH: LaunchError, Status.CANCELLED: Cancelled}
    return kinds.get(status, Error)(message, status)
