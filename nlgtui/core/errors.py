"""The errors that users are shown. Anything else that is raised is a bug."""

from typing import Self


class NlgtuiError(Exception):
    """A failure with a cause that the user can act on."""


class InputError(NlgtuiError):
    """Bad input, located as closely as the reader can.

    >>> print(InputError("no object", file="a.txt", line=3))
    a.txt:3: no object
    """

    def __init__(self, cause: str, file: str = "", line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.cause}" if place else self.cause

    def in_file(self, file: str) -> Self:
        return type(self)(self.cause, file, self.line)


class ModelError(NlgtuiError):
    """A model or a device that cannot be used."""


class Cancelled(Exception):  # noqa: N818
    """Raised by a caller's `checkpoint` callback to abandon work in progress."""
