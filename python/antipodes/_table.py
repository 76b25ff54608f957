"""Tables of all distances: looking states up, and verifying a solver."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, cast

from . import _native
from ._display import frame
from ._errors import InputError
from ._keywords import (
    Options,
    PathLike,
    Resources,
    Settings,
    changes_in,
    check_keywords,
    native_settings,
)
from ._progress import Progress, watching
from ._puzzle import Puzzle, PuzzleLike
from ._states import State, StateLike, native_state

if TYPE_CHECKING:
    import numpy
    import pandas
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

Answer: TypeAlias = SupportsIndex | str | Iterable[str] | None
"""What a solver returns: a distance, the moves of a solution, or `None` if it finds none."""


@dataclass(frozen=True, kw_only=True)
class Mismatch:
    """A state on which a solver is wrong: one of the nearest to a goal."""

    state: State
    expected: int
    """Its distance."""
    got: int | list[str] | None
    """What the solver said."""


class Table:
    """The distance of every state. `search` and `open_table` make one."""

    def __init__(
        self,
        native: _native.Table,
        puzzle: Puzzle,
        progress: bool | Callable[[Progress], object] | None,
    ) -> None:
        self._inner = native
        self._puzzle = puzzle
        self._progress = progress

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle whose states it holds."""
        return self._puzzle

    @property
    def counts(self) -> list[int]:
        """How many states are at each distance."""
        return self._inner.counts()

    @property
    def total(self) -> int:
        """How many states have a distance."""
        return sum(self.counts)

    @property
    def max_distance(self) -> int:
        """The greatest distance that it holds."""
        return len(self.counts) - 1

    @property
    def complete(self) -> bool:
        """False if `max_distance=` stopped the search. A state beyond it is a `TooFarError`."""
        return self._inner.is_complete()

    def distance(self, state: StateLike) -> int | None:
        """The length of a shortest solution, or `None` if there is none.

        A state that the puzzle's start does not reach gets a search of its own.
        """
        return self._inner.distance(native_state(state))

    def solve(self, state: StateLike) -> list[str] | None:
        """A shortest solution, or `None`. Counted `forward`, the moves lead to the state."""
        moves = self._inner.solve(native_state(state))
        return None if moves is None else self._puzzle._shown_names(moves)

    def distances(self, states: ArrayLike) -> NDArray[numpy.int64]:
        """The distance of each row of an array of integers, with -1 for no solution.

        It uses all threads, and is far quicker than a loop over `distance`.
        """
        import numpy

        array = numpy.asarray(states)
        if array.ndim != 2:
            raise InputError(
                f"the array must have a state in each row, not the shape {array.shape}"
            )
        if array.dtype.kind not in "iu":
            raise TypeError(f"the array must hold integers, not {array.dtype}")
        if array.dtype == numpy.uint64 and (array > numpy.iinfo(numpy.int64).max).any():
            raise InputError(f"{array.max()} is no label of this puzzle")
        rows = numpy.require(array, numpy.int64, ["C_CONTIGUOUS", "ALIGNED"])
        with watching(self._progress) as watcher:
            return self._inner.distances(rows, watcher)

    def sample(self, per_level: int, *, seed: int = 0) -> list[list[State]]:
        """For each distance, so many different random states, or all if it has fewer."""
        with watching(self._progress) as watcher:
            return self._inner.sample(per_level, seed, watcher)

    def verify(
        self, solver: Callable[[Any], Answer], *, per_level: int | None = None, seed: int = 0
    ) -> Mismatch | None:
        """Checks a solver on every state that has a solution, or on a sample of each level.

        The solver gets a state, and returns its distance or the moves of a shortest solution.
        The result is the simplest mismatch, or `None` if there is none. An exception of the solver
        is raised as it is, and a table without any solvable state is an `InputError`.
        """
        sample = None
        if per_level is not None:
            levels = enumerate(self.sample(per_level, seed=seed))
            sample = [(state, distance) for distance, level in levels for state in level]

        def ask(state: State) -> int | list[str] | None:
            return self._native_answer(solver(state))

        with watching(self._progress) as watcher:
            found = self._inner.verify(ask, sample, watcher)
        if found is None:
            return None
        state, expected, got = found
        if isinstance(got, list):
            got = self._puzzle._shown_names(got)
        return Mismatch(state=state, expected=expected, got=got)

    def _native_answer(self, answer: Any) -> int | list[str] | None:
        if answer is None or type(answer) is int:
            return answer
        # An array of no axes, or a NumPy scalar, becomes a number.
        plain = answer.tolist() if hasattr(answer, "tolist") else answer
        if isinstance(plain, int) and not isinstance(plain, bool):
            return int(plain)
        if isinstance(plain, Iterable):
            return self._puzzle._native_names("a solver's moves", plain)
        raise TypeError(f"a solver must return a whole number, moves or None, not {answer!r}")

    def save(self, path: PathLike) -> None:
        """Writes the table with its puzzle, for `open_table` and the program's `--table`."""
        with watching(self._progress) as watcher:
            self._inner.save(path, watcher)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each distance, with the columns `distance` and `count`."""
        return frame(list(enumerate(self.counts)), ["distance", "count"])

    def __repr__(self) -> str:
        return (
            f"<Table of {self.puzzle}: {self.total:,} states, up to distance {self.max_distance}>"
        )


def search(puzzle: PuzzleLike, /, **options: Unpack[Options]) -> Table:
    """Finds the distance of every state, and keeps them.

    The keywords are those that change a `Puzzle` and set up the search of `analyze`.
    """
    check_keywords("search", options, Options)
    own = Puzzle(puzzle, **changes_in(options))
    with watching(options.get("progress")) as watcher:
        table = _native.search(own._inner, native_settings(options), watcher)
    return Table(table, Puzzle._of(table.puzzle, own._own_names), options.get("progress"))


def open_table(path: PathLike, /, **resources: Unpack[Resources]) -> Table:
    """Opens a table that `Table.save` or the program's `table build` wrote.

    It takes the keywords `threads`, `memory` and `progress` of `analyze`.
    """
    check_keywords("open_table", resources, Resources)
    with watching(resources.get("progress")) as watcher:
        table = _native.open_table(path, native_settings(cast(Settings, resources)), watcher)
    return Table(table, Puzzle._of(table.puzzle), resources.get("progress"))
