"""One instance, without a table of all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._keywords import Options, changes_in, check_keywords
from ._progress import watching
from ._puzzle import Puzzle, PuzzleLike
from ._states import StateLike

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(
    puzzle: PuzzleLike,
    state: Any,
    target: StateLike | None = None,
    **options: Unpack[Options],
) -> list[Any] | None:
    """A shortest solution, or `None` if there is none. Counted `forward`, it leads to the state.

    It meets in the middle where that is quicker, so the puzzle may be far too large for `search`.
    Only a puzzle of pairs, such as the lock, takes a `target`. The keywords are those that change
    a `Puzzle` and set up the search of `analyze`. A state past `max_distance=` is a `TooFarError`.
    """
    check_keywords("solve", options, Options)
    own = Puzzle(puzzle, **changes_in(options))
    with watching(options.get("progress")) as watcher:
        return own._form.solve(state, target, options, watcher)
