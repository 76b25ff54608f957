"""A puzzle that the library knows whole: from the catalog, a file, permutations or matrices."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import InputError
from ._form import Integers, NativeState, Neighbours, Watcher
from ._keywords import Changes, Settings, SolveOptions, native_changes, native_settings
from ._states import State, integer_rows, listed, names, native_state

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray


class Defined:
    """A definition. It is both the `Form` of its puzzle and its `Searched`."""

    def __init__(
        self,
        inner: _native.Puzzle,
        changes: Changes | None = None,
        own_names: Mapping[str, str] | None = None,
    ) -> None:
        self.inner = inner
        # `None` for the changes that a stored table brought along, which cannot be added to.
        self._changes: Changes | None = {} if changes is None and not inner.options() else changes
        # CayleyPy's names for the moves, where those could not be used.
        self.own_names = dict(own_names or {})

    @property
    def name(self) -> str:
        return self.inner.name()

    @property
    def options(self) -> str:
        return self.inner.options()

    @property
    def family(self) -> str | None:
        return self.inner.family()

    @property
    def parameters(self) -> dict[str, str]:
        return dict(self.inner.parameters())

    def description(self) -> str:
        return self.inner.description()

    def move_names(self) -> list[str]:
        return self.shown_names(self.inner.moves())

    def changed(self, changes: Changes) -> Defined:
        if self._changes is None:
            title = f"{self.name} {self.options}"
            raise InputError(f"{title} cannot be changed further; open the puzzle itself")
        changes = self._changes | changes
        renamed = changes.copy()
        moves = renamed.get("moves")
        if moves is not None:
            renamed["moves"] = self.native_names("moves", moves)
        costs = renamed.get("cost")
        if isinstance(costs, Mapping):
            renamed["cost"] = {self._native_name(move): cost for move, cost in costs.items()}
        return Defined(self.inner.changed(native_changes(renamed)), changes, self.own_names)

    def apply(self, moves: str | Iterable[str], state: Any) -> State:
        if isinstance(moves, str):
            text = self._native_text(moves)
        else:
            text = " ".join(self.native_names("moves", moves))
        return self.inner.apply(text, None if state is None else native_state(state))

    def to_toml(self) -> str:
        return self.inner.to_toml()

    def encode(self, states: Iterable[Any]) -> Integers:
        numbers = self.inner.encode([native_state(own) for own in listed("states", states)])
        return self.shown_array(numbers)

    def decode(self, array: ArrayLike) -> list[State]:
        return self.inner.decode(integer_rows(array))

    def neighbours(self, array: ArrayLike) -> Neighbours:
        rows = integer_rows(array)
        numbers, legal = self.inner.neighbours(rows)
        shape = len(rows), len(self.inner.moves())
        return numbers.reshape(*shape, self.inner.cells()), legal.reshape(shape)

    def searched(self, settings: Settings, watcher: Watcher) -> Defined:
        return self

    def solve(
        self, state: Any, target: Any, settings: SolveOptions, watcher: Watcher
    ) -> list[str] | None:
        start = native_state(state)
        end = None if target is None else native_state(target)
        guide = settings.get("guide") or []
        guides = [guide] if isinstance(guide, str | os.PathLike) else list(guide)
        own = native_settings(settings).for_solving(
            settings.get("time_limit"), guides, settings.get("guide_dir")
        )
        moves = _native.solve(self.inner, start, end, own, watcher)
        return None if moves is None else self.shown_names(moves)

    def for_pickling(self) -> Defined:
        return self

    def native_state(self, state: Any) -> NativeState:
        return native_state(state)

    def native_rows(self, states: Any) -> NDArray[numpy.int64]:
        return integer_rows(states)

    def shown_state(self, state: NativeState) -> State:
        return state

    def shown_rows(self, numbers: NDArray[numpy.int64]) -> list[State]:
        return self.decode(self.shown_array(numbers))

    def shown_array(self, numbers: NDArray[numpy.int64]) -> Integers:
        return numbers.reshape(-1, self.inner.cells())

    def shown_names(self, moves: Iterable[str]) -> list[str]:
        return [self.own_names.get(move, move) for move in moves]

    def native_names(self, what: str, moves: str | Iterable[str]) -> list[str]:
        if isinstance(moves, str):
            return names(what, self._native_text(moves))
        return [self._native_name(move) for move in names(what, moves)]

    def raise_pending(self) -> None:
        pass

    @cached_property
    def _by_own_name(self) -> dict[str, str]:
        return {own: name for name, own in self.own_names.items()}

    @cached_property
    def _own_name_pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self._by_own_name, key=len, reverse=True)
        return re.compile(rf"(?<![^\s,])(?:{'|'.join(map(re.escape, longest_first))})(?![^\s,])")

    def _native_name(self, move: str) -> str:
        return self._by_own_name.get(move, move)

    def _native_text(self, moves: str) -> str:
        """A blank or a comma inside one of CayleyPy's names separates nothing."""
        return self._own_name_pattern.sub(lambda found: self._native_name(found[0]), moves)
