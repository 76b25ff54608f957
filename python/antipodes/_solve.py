"""One instance, without a table of all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._keywords import SolveOptions, changes_in, check_keywords
from ._progress import watching
from ._puzzle import Puzzle, PuzzleLike
from ._states import StateLike

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(
    puzzle: PuzzleLike,
    state: Any,
    target: StateLike | None = None,
    **options: Unpack[SolveOptions],
) -> list[Any] | None:
    """A shortest solution, or `None`. With `forward=True`, the moves lead to the state.

    It uses bidirectional search or IDA* where one is quicker, so the puzzle may be far too large
    for `search`. Only a puzzle of pairs, such as the lock, takes a `target`.

    It takes the keywords of `Puzzle`, the search keywords of `analyze`, and these:

    - `time_limit`: the most seconds for the search.
    - `guide`: one or more pattern database files, whose distances are lower bounds.
    - `guide_dir`: a folder that keeps the pattern databases which are built, for later calls.

    Past `max_distance` or `time_limit`, a `TooFarError` tells which distances were ruled out.
    """
    check_keywords("solve", options, SolveOptions)
    own = Puzzle(puzzle, **changes_in(options))
    with watching(options.get("progress")) as watcher:
        return own._form.solve(state, target, options, watcher)
