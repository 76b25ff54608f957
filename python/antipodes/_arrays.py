"""Python rules whose functions take a whole batch of states, as a NumPy array of bytes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy

from . import _native
from ._errors import InputError
from ._form import Integers, Neighbours, Watcher
from ._rules import Rules, States, blame
from ._states import State, integer_rows, listed

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Bytes: TypeAlias = "NDArray[numpy.uint8]"
Flags: TypeAlias = "NDArray[numpy.bool_]"


def _as_bytes(what: str, numbers: Any, legal: Flags | None = None) -> Bytes:
    """Refuses a number that a byte cannot hold, except in the result of a move that is not legal."""
    if numbers.dtype.kind not in "iub":
        raise InputError(f"{what} must hold integers, not {numbers.dtype}")
    if numbers.dtype != numpy.uint8:
        used = numbers if legal is None else numbers[legal]
        if used.size and not 0 <= used.min() <= used.max() <= 255:
            wrong = used.min() if used.min() < 0 else used.max()
            raise InputError(f"{what} must hold numbers from 0 to 255, not {wrong}")
    return numpy.ascontiguousarray(numbers, numpy.uint8)


def _as_flags(what: str, given: Any, shape: tuple[int, ...], axes: str) -> Flags:
    array = _shaped(what, given, shape, axes)
    if array.dtype.kind not in "iub":
        raise InputError(f"{what} must hold booleans, not {array.dtype}")
    return numpy.ascontiguousarray(array != 0)


def _shaped(what: str, given: Any, shape: tuple[int | None, ...], axes: str) -> Any:
    try:
        array = numpy.asarray(given)
    except ValueError:
        raise InputError(f"{what} must be one array of the shape {axes}") from None
    if array.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    ):
        wanted = ", ".join("any" if length is None else str(length) for length in shape)
        raise InputError(f"{what} must have the shape {axes} = ({wanted}), not {array.shape}")
    return array


def _blaming(function: Callable[[Any], Any], rows: Bytes) -> Any:
    """Calls a user's function. If it raises an exception, halving the batch finds a state to blame."""
    try:
        return function(rows.copy())
    except Exception as error:
        while len(rows) > 1:
            failing = [half for half in numpy.array_split(rows, 2) if _fails(function, half)]
            if not failing:
                raise
            rows = failing[0]
        blame(error, rows[0].tolist())
        raise


def _fails(function: Callable[[Any], Any], rows: Bytes) -> bool:
    try:
        function(rows.copy())
    except Exception:  # noqa: BLE001 - the caller raises the first exception again.
        return True
    return False


class _Rows(States):
    def __init__(self, rules: ArrayRules) -> None:
        self._rules = replace(rules)
        self.inner = _native.Rows(bytes(rules.start))

    def at(self, number: int) -> State:
        return list(self.inner.state(number))

    def numbers_of(self, states: Any) -> NDArray[numpy.int64]:
        return self.inner.find_all(self._rules.rows(states))


@dataclass(frozen=True, kw_only=True, eq=False)
class ArrayRules(Rules):
    """A state is a list of numbers from 0 to 255, or a row of an array."""

    names: list[Any] | None
    costs: list[int] | None

    @staticmethod
    def first_state(start: ArrayLike) -> State:
        row = numpy.asarray(start)
        if row.ndim != 1 or row.size == 0:
            raise InputError(f"start must be one row of numbers, not of the shape {row.shape}")
        return _as_bytes("start", row).tolist()

    def rows(self, states: ArrayLike) -> Bytes:
        rows = _shaped("the states", integer_rows(states), (None, len(self.start)), "(n, cells)")
        return _as_bytes("the states", rows)

    def checked(self, state: Any) -> State:
        return self.encode([state])[0].tolist()

    def text(self, state: State) -> str:
        return " ".join(map(str, state)) if self.show is None else str(self.show(state))

    def encode(self, states: Iterable[Any]) -> Integers:
        rows = [
            [int(word) for word in own.split()] if isinstance(own, str) else own
            for own in listed("states", states)
        ]
        return self.rows(rows) if rows else numpy.empty((0, len(self.start)), numpy.uint8)

    def decode(self, array: ArrayLike) -> list[State]:
        return list(self.rows(array).tolist())

    def neighbours(self, array: ArrayLike) -> Neighbours:
        rows = self.rows(array)
        after, legal = self._expand(rows, self._known_moves())
        return numpy.where(legal[:, :, None], after, rows[:, None, :]), legal

    def _known_moves(self) -> int | None:
        known = self.names or self.costs
        return None if known is None else len(known)

    def _expand(self, rows: Bytes, moves: int | None) -> tuple[Bytes, Flags]:
        given = _blaming(self.moves, rows)
        after, legal = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
        what = "the array that moves returns"
        after = _shaped(what, after, (len(rows), moves, rows.shape[1]), "(n, moves, cells)")
        if legal is None:
            legal = numpy.ones(after.shape[:2], bool)
        legal = _as_flags("the array of legal moves", legal, after.shape[:2], "(n, moves)")
        return _as_bytes(what, after, legal), legal

    def _goals(self, rows: Bytes) -> Flags:
        if self.is_goal is None:
            return numpy.zeros(len(rows), bool)
        given = _blaming(self.is_goal, rows)
        return _as_flags("the array that is_goal returns", given, (len(rows),), "(n)")

    def _names(self, moves: int) -> list[Any]:
        return self.names or [f"g{place}" for place in range(moves)]

    def move_names(self) -> list[Any]:
        return self._names(self._known_moves() or self.neighbours([self.start])[1].shape[1])

    def successors(self, state: State) -> list[tuple[Any, State]]:
        (after,), (legal,) = self.neighbours([state])
        steps = zip(self._names(len(legal)), after.tolist(), legal, strict=True)
        return [(name, own) for name, own, is_legal in steps if is_legal]

    def is_solved(self, state: State) -> bool:
        return bool(self._goals(self.rows([state]))[0])

    def towards(self, goal: State) -> Rules:
        return replace(self, is_goal=lambda rows: (rows == goal).all(axis=1))

    def play(self, run: _native.Exploration, watcher: Watcher) -> tuple[States, dict[str, Any]]:
        moves = self._known_moves()

        def expand(rows: Bytes) -> tuple[Bytes, Flags, Flags]:
            nonlocal moves
            after, legal = self._expand(rows, moves)
            moves = legal.shape[1]
            return after.reshape(-1), legal.reshape(-1), self._goals(rows)

        def describe() -> list[tuple[str, int]]:
            names = self._names(moves or 0)
            return list(zip(map(str, names), self.costs or [1] * len(names), strict=True))

        states = _Rows(self)
        run.play_arrays(states.inner, expand, describe, watcher)
        return states, {str(name): name for name in self._names(moves or 0)}
