"""The program's flags as keywords, and their way to the native module."""

from __future__ import annotations

import difflib
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypedDict, cast

from . import _native
from ._errors import InputError
from ._progress import Progress
from ._states import StateLike, names, state_text, state_texts, whole_number

PathLike: TypeAlias = str | os.PathLike[str]


class Changes(TypedDict, total=False):
    """The keywords that change a puzzle. `Puzzle` describes them."""

    goal: StateLike | Iterable[StateLike] | PathLike | None
    forbid: StateLike | Iterable[StateLike] | None
    only: StateLike | Iterable[StateLike] | None
    moves: str | Iterable[str] | None
    metric: str | Iterable[str] | None
    cost: Mapping[str, int] | None
    start: Any
    no_start: bool
    forward: bool
    level: str | int | None
    judge: PathLike | None
    family: str | None
    parameters: Mapping[str, object] | None


class Resources(TypedDict, total=False):
    """The keywords of every long job. `analyze` describes them."""

    threads: int | None
    memory: str | int | None
    progress: bool | Callable[[Progress], object] | None


class Settings(Resources, total=False):
    """The keywords that set up a search. `analyze` describes them."""

    engine: str
    symmetry: bool
    max_distance: int | None
    work_dir: PathLike | None


class Options(Changes, Settings, total=False):
    """All keywords of a search."""


class SolveOptions(Options, total=False):
    """The keywords of `solve`, which describes them."""

    time_limit: float | None
    guide: PathLike | Iterable[PathLike] | None
    guide_dir: PathLike | None


def check_keywords(function: str, given: Mapping[str, Any], kind: type) -> None:
    """Refuses an unknown keyword, as Python does for a function that spells its own out."""
    known = list(kind.__annotations__)
    for keyword in given:
        if keyword not in known:
            near = difflib.get_close_matches(keyword, known, n=1)
            hint = f"; did you mean {near[0]!r}?" if near else ""
            raise TypeError(f"{function}() got an unexpected keyword argument {keyword!r}{hint}")


def changes_in(options: Options) -> Changes:
    """Those of the keywords that change the puzzle."""
    return cast(
        Changes, {key: own for key, own in options.items() if key in Changes.__annotations__}
    )


def family_in(changes: Changes) -> tuple[str, list[tuple[str, str]]] | None:
    """The family that the keywords name, with its parameters as text. `(3, 4)` becomes `3x4`."""
    family, parameters = changes.get("family"), changes.get("parameters") or {}
    if family is None:
        if parameters:
            raise InputError("parameters needs a family")
        return None
    return family, [
        (name, "x".join(map(str, value)) if isinstance(value, tuple | list) else str(value))
        for name, value in parameters.items()
    ]


def native_changes(changes: Changes) -> _native.Changes:
    goal = changes.get("goal")
    start = changes.get("start")
    level = changes.get("level")
    judge = changes.get("judge")
    costs = changes.get("cost") or {}
    if not isinstance(costs, Mapping):
        raise TypeError(f"cost must map names to numbers, and not be {type(costs).__name__}")
    moves = names("moves", changes.get("moves"))
    if changes.get("moves") is not None and not moves:
        raise InputError("moves must name at least one move")
    return _native.Changes(
        {
            "goal": state_texts(os.fspath(goal) if isinstance(goal, os.PathLike) else goal),
            "forbid": state_texts(changes.get("forbid")),
            "only": state_texts(changes.get("only")),
            "moves": moves,
            "metric": names("metric", changes.get("metric")),
            "cost": [(name, whole_number("a cost", cost)) for name, cost in costs.items()],
            "start": None if start is None else state_text(start),
            "no_start": bool(changes.get("no_start")),
            "forward": bool(changes.get("forward")),
            "level": None if level is None else str(level),
            "judge": None if judge is None else os.fspath(judge),
            "family": family_in(changes),
        }
    )


def native_settings(settings: Settings) -> _native.Settings:
    memory = settings.get("memory")
    return _native.Settings(
        threads=settings.get("threads"),
        memory=None if memory is None else str(memory),
        engine=settings.get("engine", "auto"),
        symmetry=bool(settings.get("symmetry", True)),
        max_distance=settings.get("max_distance"),
        work_dir=settings.get("work_dir"),
    )
