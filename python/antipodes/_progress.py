"""Showing how far a job is: a bar in a notebook, or a line in a terminal."""

from __future__ import annotations

import html
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

# A job that is over before this shows nothing, unless it is asked to.
_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.2


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far the current step of a job is. A function given as `progress=` gets these."""

    subject: str
    """What is searched."""
    unit: str
    """What `done` and `total` count, such as `states`."""
    done: int
    total: int | None
    """`None` if it is not known beforehand."""
    level: int | None
    """The last distance that was finished."""
    depth: int | None = None
    """The depth that `solve` is searching. No solution is shorter."""

    def __str__(self) -> str:
        subject = f"{self.subject}: " if self.subject else ""
        total = "" if self.total is None else f" of {self.total:,}"
        level = "" if self.level is None else f", distance {self.level}"
        depth = "" if self.depth is None else f", depth {self.depth}"
        return f"{subject}{self.done:,}{total} {self.unit}{level}{depth}"


class _TerminalLine:
    def __init__(self) -> None:
        self._width = 0

    def show(self, progress: Progress) -> None:
        line = str(progress)[: shutil.get_terminal_size().columns - 1]
        print(f"\r{line:<{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = len(line)

    def clear(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)


class _NotebookBar:
    def __init__(self) -> None:
        self._handle: Any = None

    def show(self, progress: Progress) -> None:
        amount = f' value="{progress.done}" max="{progress.total}"' if progress.total else ""
        content = {
            "text/plain": str(progress),
            "text/html": f"<progress{amount}></progress> {html.escape(str(progress))}",
        }
        if self._handle is None:
            display = sys.modules["IPython"].display.display
            self._handle = display(content, raw=True, display_id=True)
        else:
            self._handle.update(content, raw=True)

    def clear(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/plain": "", "text/html": ""}, raw=True)


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def watching(
    progress: bool | Callable[[Progress], object] | None,
) -> Iterator[Callable[[dict[str, Any]], object]]:
    """Gives the function that the native module tells a job's progress to."""
    if callable(progress):
        yield lambda fields: progress(Progress(**fields))
        return
    is_seen = _is_in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
    is_shown = is_seen if progress is None else progress
    display = _NotebookBar() if _is_in_notebook() else _TerminalLine()
    due = time.monotonic() + (_QUIET_SECONDS if progress is None else 0.0)

    def watch(fields: dict[str, Any]) -> None:
        nonlocal due
        if is_shown and time.monotonic() >= due:
            display.show(Progress(**fields))
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    try:
        yield watch
    finally:
        display.clear()
