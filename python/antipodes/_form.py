"""The two forms that a puzzle can have, as the rest of the package sees them.

A puzzle is either a definition that the library knows whole, or rules that are Python functions.
Its `Form` answers for it before any search. A search takes the puzzle's `Searched`, which turns the
user's states and moves into those of the native module, and back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from . import _native
from ._keywords import Changes, Settings, SolveOptions
from ._states import State

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

Watcher: TypeAlias = Callable[[dict[str, Any]], object]
NativeState: TypeAlias = list[int] | str
Integers: TypeAlias = "NDArray[numpy.integer[Any]]"
Neighbours: TypeAlias = "tuple[Integers, NDArray[numpy.bool_]]"


class Searched(Protocol):
    inner: _native.Puzzle

    def native_state(self, state: Any) -> NativeState | None:
        """Returns `None` for a state that the start of Python rules does not reach."""

    def native_rows(self, states: Any) -> NDArray[numpy.int64]:
        """A row for each state. A state that the start of Python rules does not reach is `[-1]`."""

    def shown_state(self, state: NativeState) -> State: ...

    def shown_rows(self, numbers: NDArray[numpy.int64]) -> list[State]:
        """The states whose native rows follow each other in a flat array."""

    def shown_array(self, numbers: NDArray[numpy.int64]) -> Integers:
        """The same states in their integer form."""

    def shown_names(self, moves: Iterable[str]) -> list[Any]: ...

    def native_names(self, what: str, moves: str | Iterable[Any]) -> list[str]: ...

    def raise_pending(self) -> None:
        """Raises any exception that the user's code has raised on another thread."""


class Form(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def options(self) -> str: ...
    @property
    def family(self) -> str | None: ...
    @property
    def parameters(self) -> dict[str, str]: ...
    def description(self) -> str: ...
    def move_names(self) -> list[Any]: ...
    def changed(self, changes: Changes) -> Form: ...
    def apply(self, moves: str | Iterable[Any], state: Any) -> State: ...
    def to_toml(self) -> str: ...
    def encode(self, states: Iterable[Any]) -> Integers: ...
    def decode(self, array: ArrayLike) -> list[State]: ...
    def neighbours(self, array: ArrayLike) -> Neighbours: ...

    def searched(self, settings: Settings, watcher: Watcher) -> Searched:
        """Prepares the puzzle for a search with these settings. This explores Python rules."""

    def solve(
        self, state: Any, target: Any, settings: SolveOptions, watcher: Watcher
    ) -> list[Any] | None: ...

    def for_pickling(self) -> Form:
        """The form without whatever cannot be pickled, for a result that names its puzzle."""
