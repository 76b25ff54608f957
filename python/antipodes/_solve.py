"""One instance, without a table of all."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._keywords import Options, changes_in, check_keywords, native_settings
from ._progress import watching
from ._puzzle import Puzzle, PuzzleLike
from ._states import StateLike, native_state

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(
    puzzle: PuzzleLike,
    state: StateLike,
    target: StateLike | None = None,
    **options: Unpack[Options],
) -> list[str] | None:
    """A shortest solution, or `None` if there is none. Counted `forward`, it leads to the state.

    It meets in the middle where that is quicker, so the puzzle may be far too large for `search`.
    Only a puzzle of pairs, such as the lock, takes a `target`. The keywords are those that change
    a `Puzzle` and set up the search of `analyze`. A state past `max_distance=` is a `TooFarError`.
    """
    check_keywords("solve", options, Options)
    own = Puzzle(puzzle, **changes_in(options))
    start = native_state(state)
    end = None if target is None else native_state(target)
    with watching(options.get("progress")) as watcher:
        moves = _native.solve(own._inner, start, end, native_settings(options), watcher)
    return None if moves is None else own._shown_names(moves)
