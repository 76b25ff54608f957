"""The greatest distance between any two states."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._display import frame, notebook_html
from ._keywords import Options, PathLike, changes_in, check_keywords, native_settings
from ._progress import watching
from ._puzzle import Puzzle, PuzzleLike
from ._result import Result
from ._states import State

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Diameter(Result):
    """What `diameter` found. If the time ran out, there are only lower and upper bounds."""

    puzzle: Puzzle
    diameter_min: int
    diameter_max: int | None
    radius_min: int
    radius_max: int | None
    eccentricities: dict[int, int]
    """For each eccentricity, how many states are known to have it."""
    farthest: tuple[State, State] | None
    """Two states that are `diameter_min` apart."""
    disconnected: bool
    """Whether some state cannot reach some other. Such pairs are left out."""
    _inner: _native.Diameter

    @property
    def diameter(self) -> int | None:
        """The exact diameter, if the bounds have met."""
        return self.diameter_min if self.diameter_min == self.diameter_max else None

    @property
    def radius(self) -> int | None:
        """The exact radius, if the bounds have met."""
        return self.radius_min if self.radius_min == self.radius_max else None

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each eccentricity, with the columns `eccentricity` and `count`."""
        return frame(list(self.eccentricities.items()), ["eccentricity", "count"])

    def write(self, folder: PathLike = "reports") -> Path:
        """Writes the CSV files, as the program's `--out` does, and returns the folder they are in."""
        return self._inner.write(folder)

    def __str__(self) -> str:
        return self._inner.text().rstrip()

    def __repr__(self) -> str:
        found = f"at least {self.diameter_min}" if self.diameter is None else self.diameter
        return f"<Diameter of {self.puzzle}: {found}>"

    def _repr_html_(self) -> str:
        return notebook_html(str(self))


def diameter(
    puzzle: PuzzleLike, /, *, time_limit: float = 600.0, **options: Unpack[Options]
) -> Diameter:
    """Finds the diameter, the radius and the eccentricities of a puzzle's graph.

    After `time_limit` seconds it gives the bounds that it has. It also takes the keywords of
    `Puzzle`, and the search keywords of `analyze`.
    """
    check_keywords("diameter", options, Options)
    own = Puzzle(puzzle, **changes_in(options))
    with watching(options.get("progress")) as watcher:
        # The distances between other states may need all of the graph.
        searched = own._form.searched(options | {"max_distance": None}, watcher)
        settings = native_settings(options)
        found, figures = _native.diameter(searched.inner, time_limit, settings, watcher)
    searched.raise_pending()
    if figures["farthest"] is not None:
        figures["farthest"] = tuple(map(searched.shown_state, figures["farthest"]))
    return Diameter(puzzle=own, _inner=found, **figures)
