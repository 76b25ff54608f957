"""States and lists of moves, from the shapes that users have them in."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, TypeVar

from ._errors import InputError

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

Item = TypeVar("Item")

State: TypeAlias = Any
"""A list with the label of each cell if all labels are numbers, and else the text that the program
prints. A puzzle from `Puzzle.from_rules` has its own values as states."""

StateLike: TypeAlias = str | Iterable[SupportsIndex | str]
"""A state as text, or a label for each cell: a list, a tuple, an array or a tensor."""

_LARGEST_NUMBER = 2**63 - 1


def listed(what: str, items: Iterable[Item]) -> list[Item]:
    """The items of a sequence, with those of an array or a tensor as Python's own numbers."""
    plain: Any = items.tolist() if hasattr(items, "tolist") else items
    if isinstance(plain, str | bytes | AbstractSet | Mapping) or not isinstance(plain, Iterable):
        raise TypeError(f"{what} must be a sequence, not {type(plain).__name__}")
    return list(plain)


def whole_number(what: str, number: Any) -> int:
    """An `int`, also from a NumPy integer."""
    if not isinstance(number, SupportsIndex):
        raise TypeError(f"{what} must be a whole number, not {type(number).__name__}")
    return operator.index(number)


def integer_rows(states: ArrayLike) -> NDArray[numpy.int64]:
    """An array with a state in each row, as the native module takes it."""
    import numpy

    array = numpy.asarray(states)
    if array.ndim != 2:
        raise InputError(f"the array must have a state in each row, not the shape {array.shape}")
    if array.dtype.kind not in "iu":
        raise TypeError(f"the array must hold integers, not {array.dtype}")
    if array.dtype == numpy.uint64 and (array > _LARGEST_NUMBER).any():
        raise InputError(f"{array.max()} is no label of this puzzle")
    return numpy.require(array, numpy.int64, ["C_CONTIGUOUS", "ALIGNED"])


def native_state(state: StateLike) -> list[int] | str:
    """A state as the native module takes it."""
    if isinstance(state, str):
        return state
    items: list[Any] = listed("a state that is no text", state)
    # A matrix or a board may be given as its rows.
    if all(isinstance(row, list | tuple) for row in items):
        items = [label for row in items for label in row]
    labels = [
        label if isinstance(label, str) else whole_number("a label that is no text", label)
        for label in items
    ]
    numbers = [own for own in labels if isinstance(own, int) and abs(own) <= _LARGEST_NUMBER]
    if len(numbers) == len(labels):
        return numbers
    return " ".join(map(str, labels))


def state_text(state: StateLike) -> str:
    """A state or a pattern, as the program's flags take it."""
    own = native_state(state)
    return own if isinstance(own, str) else " ".join(map(str, own))


def state_texts(states: StateLike | Iterable[StateLike] | None) -> list[str]:
    """One state or several. A sequence is one state if it holds a number, as `[0, "?"]` does."""
    if states is None:
        return []
    if isinstance(states, str):
        return [states]
    items: list[Any] = listed("a state that is no text", states)
    if all(isinstance(item, Iterable) for item in items):
        return [state_text(item) for item in items]
    return [state_text(items)]


def names(what: str, given: str | Iterable[str] | None) -> list[str]:
    """Names in a sequence, or in one text with blanks or commas between them."""
    if given is None:
        return []
    if isinstance(given, str):
        return given.replace(",", " ").split()
    items = listed(what, given)
    for item in items:
        if not isinstance(item, str):
            raise TypeError(f"{what} must be names, not {type(item).__name__}")
    return items
