"""What the results of jobs share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ._puzzle import Puzzle


class Result:
    """A result that names its puzzle. It can be pickled even if the puzzle's functions cannot."""

    puzzle: Puzzle

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"puzzle": Puzzle._of(self.puzzle._form.for_pickling())}


def all_counts(levels: Iterable[tuple[int, int]]) -> list[int]:
    """The count at every distance, from a list that may leave out the empty levels."""
    counts: list[int] = []
    for distance, count in levels:
        counts.extend([0] * (distance - len(counts)))
        counts.append(count)
    return counts
