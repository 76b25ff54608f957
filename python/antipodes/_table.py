"""Tables of all distances: looking states up, and verifying a solver."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, cast, overload

from . import _native
from ._defined import Defined
from ._display import frame
from ._errors import TooFarError
from ._form import Integers, Searched
from ._keywords import (
    Options,
    PathLike,
    Resources,
    Settings,
    changes_in,
    check_keywords,
    native_settings,
)
from ._progress import watching
from ._puzzle import Puzzle, PuzzleLike
from ._result import all_counts
from ._rules import Rules
from ._states import State

if TYPE_CHECKING:
    import numpy
    import pandas
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

Answer: TypeAlias = SupportsIndex | str | Iterable[Any] | None
"""What a solver returns: a distance, the moves of a solution, or `None` if it finds none."""


@dataclass(frozen=True, kw_only=True)
class Mismatch:
    """One of the easiest states on which a solver is wrong."""

    state: State
    expected: int
    """Its distance."""
    got: int | list[Any] | None
    """What the solver said."""


class Table:
    """The distance of every state. `search` and `open_table` make one.

    A pickled table holds only how it was made, and is searched or opened again when it is loaded.
    """

    def __init__(
        self,
        native: _native.Table,
        puzzle: Puzzle,
        searched: Searched,
        settings: Settings,
        make_again: Callable[..., Table],
    ) -> None:
        self._inner = native
        self._puzzle = puzzle
        self._searched = searched
        self._settings = settings
        self._progress = settings.get("progress")
        self._make_again = make_again

    def __reduce__(self) -> tuple[Callable[[], Table], tuple[()]]:
        kept = set(Settings.__annotations__) - {"progress", "work_dir"}
        settings = {key: value for key, value in self._settings.items() if key in kept}
        return partial(self._make_again, progress=False, **settings), ()

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle whose states it holds."""
        return self._puzzle

    @property
    def counts(self) -> list[int]:
        """How many states are at each distance."""
        return all_counts(self._inner.levels())

    @property
    def total(self) -> int:
        """How many states have a distance."""
        return sum(count for _, count in self._inner.levels())

    @property
    def max_distance(self) -> int:
        """The greatest distance that it holds."""
        return self._inner.levels()[-1][0]

    @property
    def complete(self) -> bool:
        """False if `max_distance=` stopped the search. Farther states then raise `TooFarError`."""
        return self._inner.is_complete()

    def distance(self, state: Any) -> int | None:
        """The length of a shortest solution, or `None` if there is none.

        A state that the puzzle's start does not reach gets a search of its own.
        """
        known = self._searched.native_state(state)
        if known is not None:
            return self._inner.distance(known)
        found = self._solution_of_unreached(state)
        return None if found is None else found[0]

    def solve(self, state: Any) -> list[Any] | None:
        """A shortest solution, or `None`. With `forward=True`, the moves lead to the state."""
        known = self._searched.native_state(state)
        if known is not None:
            moves = self._inner.solve(known)
            return None if moves is None else self._searched.shown_names(moves)
        found = self._solution_of_unreached(state)
        return None if found is None else found[1]

    def _solution_of_unreached(self, state: Any) -> tuple[int, list[Any]] | None:
        """Answers for a state that the exploration of Python rules did not find."""
        rules = cast(Rules, self._puzzle._form)
        if rules.is_goal is not None:
            with watching(self._progress) as watcher:
                return rules.solution(state, self._settings, watcher)
        if not self.complete:
            raise TooFarError(f"the search stopped at distance {self.max_distance} from the start")
        return None

    def distances(self, states: ArrayLike | Iterable[Any]) -> NDArray[numpy.int64]:
        """The distance of each row of an array of integers, with -1 for no solution.

        It uses all threads, and is far quicker than a loop over `distance`. For many states, the
        table may take more memory, within its limit, to answer faster. A puzzle from
        `from_rules` takes a list of its states.
        """
        import numpy

        if isinstance(self._searched, Defined):
            with watching(self._progress) as watcher:
                return self._inner.distances(self._searched.native_rows(states), watcher)
        given: Any = states if hasattr(states, "__getitem__") else list(cast(Any, states))
        rows = self._searched.native_rows(given)
        is_known = rows[:, 0] >= 0
        distances = numpy.empty(len(rows), numpy.int64)
        with watching(self._progress) as watcher:
            distances[is_known] = self._inner.distances(rows[is_known], watcher)
        for place in numpy.flatnonzero(~is_known):
            distance = self.distance(given[place])
            distances[place] = -1 if distance is None else distance
        return distances

    @overload
    def sample(
        self, per_level: int, *, seed: int = 0, arrays: Literal[False] = False
    ) -> list[list[State]]: ...

    @overload
    def sample(
        self, per_level: int, *, seed: int = 0, arrays: Literal[True]
    ) -> tuple[Integers, NDArray[numpy.int64]]: ...

    def sample(self, per_level: int, *, seed: int = 0, arrays: bool = False) -> Any:
        """Draws `per_level` different random states at each distance, or all where there are fewer.

        With `arrays=True`, it returns the states as `Puzzle.encode` does, and an array of their
        distances.
        """
        import numpy

        distances, numbers = self._draw(per_level, seed)
        if arrays:
            return self._searched.shown_array(numbers), numpy.array(distances, numpy.int64)
        levels: list[list[State]] = [[] for _ in range(self.max_distance + 1)]
        for state, distance in zip(self._searched.shown_rows(numbers), distances, strict=True):
            levels[distance].append(state)
        return levels

    def _draw(self, per_level: int, seed: int) -> tuple[list[int], NDArray[numpy.int64]]:
        with watching(self._progress) as watcher:
            return self._inner.sample(per_level, seed, watcher)

    def dead_ends(self) -> Iterator[State]:
        """The states that the start reaches but that have no solution, nearest to the start first."""
        return map(self._searched.shown_state, self._inner.dead_ends())

    def verify(
        self, solver: Callable[[Any], Answer], *, per_level: int | None = None, seed: int = 0
    ) -> Mismatch | None:
        """Checks a solver on every state that has a solution, or on a sample of each level.

        The solver gets a state, and returns its distance or the moves of a shortest solution.
        The result is the simplest mismatch, or `None` if there is none. An exception of the solver
        is raised as it is, and a table without any solvable state is an `InputError`.
        """
        sample: list[tuple[list[int] | str, int]] | None = None
        if per_level is not None:
            distances, numbers = self._draw(per_level, seed)
            rows = numbers.reshape(len(distances), -1).tolist() if distances else []
            sample = list(zip(rows, distances, strict=True))

        def ask(state: list[int] | str) -> int | list[str] | None:
            return self._native_answer(solver(self._searched.shown_state(state)))

        with watching(self._progress) as watcher:
            found = self._inner.verify(ask, sample, watcher)
        if found is None:
            return None
        state, expected, got = found
        if isinstance(got, list):
            got = self._searched.shown_names(got)
        return Mismatch(state=self._searched.shown_state(state), expected=expected, got=got)

    def _native_answer(self, answer: Any) -> int | list[str] | None:
        if answer is None or type(answer) is int:
            return answer
        # An array of no axes, or a NumPy scalar, becomes a number.
        plain = answer.tolist() if hasattr(answer, "tolist") else answer
        if isinstance(plain, int) and not isinstance(plain, bool):
            return int(plain)
        if isinstance(plain, Iterable):
            return self._searched.native_names("a solver's moves", plain)
        raise TypeError(f"a solver must return a whole number, moves or None, not {answer!r}")

    def save(self, path: PathLike) -> None:
        """Writes the table with its puzzle, for `open_table` and the program's `--table`."""
        with watching(self._progress) as watcher:
            self._inner.save(path, watcher)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each distance, with the columns `distance` and `count`."""
        return frame(self._inner.levels(), ["distance", "count"])

    def __repr__(self) -> str:
        return (
            f"<Table of {self.puzzle}: {self.total:,} states, up to distance {self.max_distance}>"
        )


def search(puzzle: PuzzleLike, /, **options: Unpack[Options]) -> Table:
    """Finds the distance of every state, and keeps them.

    It takes the keywords of `Puzzle`, and the search keywords of `analyze`.
    """
    check_keywords("search", options, Options)
    own = Puzzle(puzzle, **changes_in(options))
    with watching(options.get("progress")) as watcher:
        searched = own._form.searched(options, watcher)
        table = _native.search(searched.inner, native_settings(options), watcher)
    if not isinstance(searched, Defined):
        return Table(table, own, searched, options, partial(search, own))
    # The table of a puzzle of pairs or of colours is that of another puzzle.
    form = Defined(table.puzzle, None, searched.own_names)
    return Table(table, Puzzle._of(form), form, options, partial(search, own))


def open_table(path: PathLike, /, **resources: Unpack[Resources]) -> Table:
    """Opens a table that `Table.save` or the program's `table build` wrote.

    It takes the keywords `threads`, `memory` and `progress` of `analyze`.
    """
    check_keywords("open_table", resources, Resources)
    settings = cast(Settings, resources)
    with watching(resources.get("progress")) as watcher:
        table = _native.open_table(path, native_settings(settings), watcher)
    form = Defined(table.puzzle)
    return Table(
        table, Puzzle._of(form), form, settings, partial(open_table, os.path.abspath(path))
    )
