"""The analysis of one puzzle."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._display import frame, notebook_html
from ._form import Searched
from ._keywords import Options, PathLike, changes_in, check_keywords, native_settings
from ._progress import watching
from ._puzzle import Puzzle, PuzzleLike
from ._result import Result, all_counts
from ._states import State

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


@dataclass(frozen=True, kw_only=True)
class Instance:
    """One of the hardest instances."""

    state: State
    target: State | None
    """Only in a puzzle of pairs, such as the lock."""
    solution: list[Any]
    class_size: int | None
    """With `classes=True`: how many instances are symmetric to it, itself included."""
    solution_count: int | float | None
    """With `count_solutions=True`: the number of its shortest solutions. Moves of cost 0 can make it
    `math.inf`."""


@dataclass(frozen=True, kw_only=True)
class Level:
    """The hardest position of one connected component of a game, such as `rush-hour:all`."""

    state: str
    distance: int
    component_size: int
    """How many positions the level's moves can reach, including the level itself."""
    solution: list[str]


def _solution_count(count: str | None) -> int | float | None:
    if count is None:
        return None
    # `int` refuses a text of thousands of digits, but takes such a `Decimal`.
    return int(Decimal(count)) if count.isdecimal() else math.inf


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Analysis(Result):
    """What `analyze` found. It prints as the program's report, and a notebook draws its chart."""

    puzzle: Puzzle
    total: int
    max_distance: int
    """God's number, if the analysis is `complete`."""
    hardest_count: int
    hardest: list[Instance]
    """The first of the instances at the maximum distance."""
    mean_distance: float
    diameter_min: int
    diameter_max: int | None
    """The bounds that one search proves. `diameter` narrows them."""
    complete: bool
    """False if `max_distance=` stopped the search."""
    unsolvable: int | None
    """With a start: how many of the states that it reaches have no solution."""
    _inner: _native.Analysis = field(repr=False)

    @classmethod
    def _of(
        cls,
        found: tuple[_native.Analysis, list[dict[str, Any]]],
        puzzle: Puzzle,
        searched: Searched,
    ) -> Analysis:
        searched.raise_pending()
        native, hardest = found
        for fields in hardest:
            fields["state"] = searched.shown_state(fields["state"])
            fields["solution"] = searched.shown_names(fields["solution"])
            fields["solution_count"] = _solution_count(fields["solution_count"])
        instances = [Instance(**fields) for fields in hardest]
        return cls(puzzle=puzzle, hardest=instances, _inner=native, **native.figures())

    @cached_property
    def counts(self) -> list[int]:
        """How many instances are at each distance."""
        return all_counts(self._inner.levels())

    @property
    def components(self) -> list[int] | None:
        """For all boards of a game: how many components have their hardest position at each distance."""
        return self._inner.components()

    @cached_property
    def levels(self) -> list[Level]:
        """For all boards of a game: the hardest levels, as many as `hardest=` asks for."""
        return [Level(**fields) for fields in self._inner.game_levels()]

    @property
    def start_solutions(self) -> int | float | None:
        """The number of the start's shortest solutions. Moves of cost 0 can make it `math.inf`.

        It is `None` without a start, or if `max_distance=` or the memory left the number unknown.
        """
        return _solution_count(self._inner.start_solutions())

    @property
    def start_distance(self) -> int | None:
        """The start's distance, or `None` if there is no start or it reaches no goal.

        It raises `TooFarError` if `max_distance=` stopped the search before the start.
        """
        return self._inner.start_distance()

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each distance, with the columns `distance` and `count`."""
        return frame(self._inner.levels(), ["distance", "count"])

    def write(self, folder: PathLike = "reports") -> Path:
        """Writes the CSV files, the chart and the page, as the program's `--out` does.

        Returns the puzzle's own folder within `folder`.
        """
        return self._inner.write(folder)

    @property
    def chart(self) -> str:
        """The distribution, as the text of an SVG file."""
        return self._inner.chart()

    def __str__(self) -> str:
        return self._inner.text().rstrip()

    def __repr__(self) -> str:
        return f"<Analysis of {self.puzzle}: {self.total:,} in all, up to distance {self.max_distance}>"

    def _repr_html_(self) -> str:
        return notebook_html(str(self), self.chart)


def native_selection(
    hardest: int | Literal["all"] | None, classes: bool, count_solutions: bool, dead_ends: bool
) -> _native.Selection:
    limit = _native.MOST_HARDEST if hardest == "all" else hardest
    return _native.Selection(limit, classes, count_solutions, dead_ends)


def analyze(
    puzzle: PuzzleLike,
    /,
    *,
    hardest: int | Literal["all"] | None = None,
    classes: bool = False,
    count_solutions: bool = False,
    dead_ends: bool = False,
    **options: Unpack[Options],
) -> Analysis:
    """Counts a puzzle's instances by distance, and lists the hardest with their solutions.

    The function takes the keywords of `Puzzle`, and these:

    hardest
        How many of the hardest instances to list, or `"all"`. The default is usually 20.
    classes
        List only one of the hardest instances that are symmetric to each other.
    count_solutions
        Count the shortest solutions of each listed instance.
    dead_ends
        Keep each move into an unsolvable state, so that `write` also writes `dead-ends.csv`.

    Every function that searches also takes these keywords:

    threads
        The most threads to use.
    memory
        The memory limit, in bytes or as `"4G"`. Python's own objects do not count towards it.
    max_distance
        Count only the states up to this distance.
    work_dir
        A folder for checkpoints, and for what does not fit the memory. If the search is interrupted,
        the same call resumes it.
    engine
        `"sparse"`, `"dense"`, `"blocks"` or `"dials"`. Every engine gives the same results.
    symmetry
        `False` searches without the puzzle's symmetries. The results are the same.
    progress
        `True` or `False`, or a function that is called with a `Progress`. By default, a long job
        shows its progress in a notebook or a terminal.
    """
    check_keywords("analyze", options, Options)
    own = Puzzle(puzzle, **changes_in(options))
    selection = native_selection(hardest, classes, count_solutions, dead_ends)
    with watching(options.get("progress")) as watcher:
        searched = own._form.searched(options, watcher)
        found = _native.analyze(searched.inner, selection, native_settings(options), watcher)
    return Analysis._of(found, own, searched)
