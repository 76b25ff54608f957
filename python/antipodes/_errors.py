"""The exceptions. A file that cannot be read or written raises Python's own `OSError`."""


class Error(Exception):
    """The base of this package's exceptions."""

    __module__ = "antipodes"


class InputError(Error, ValueError):
    """A puzzle, a state or an option is wrong."""

    __module__ = "antipodes"


class TooLargeError(Error, MemoryError):
    """A job does not fit the memory, the disk or a limit. The message says what would help."""

    __module__ = "antipodes"

    counts: list[int] | None = None
    """If Python rules filled the memory: the sizes of the finished levels, from the start."""


class TooFarError(Error, LookupError):
    """A search reached its `max_distance` or `time_limit` before it could solve a state."""

    __module__ = "antipodes"


class DamagedError(Error, OSError):
    """A stored table or a checkpoint is not as it was written."""

    __module__ = "antipodes"
