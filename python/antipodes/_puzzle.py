"""Puzzles: from the catalog, from files, from permutations and from CayleyPy."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

from . import _native
from ._cayleypy import Graph, GraphDefinition, move_names
from ._errors import InputError
from ._keywords import Changes, PathLike, check_keywords, native_changes
from ._states import State, StateLike, listed, names, native_state, state_text, whole_number

if TYPE_CHECKING:
    from typing_extensions import Unpack

Permutation: TypeAlias = Iterable[SupportsIndex]


class Puzzle:
    """A puzzle's cells, pieces, moves and goals.

    `Puzzle("pancake:9")` is from the catalog, and `Puzzle("cube.tws")` from a file. A CayleyPy
    graph or definition is taken as it is. Every function that takes a puzzle takes these too.

    Keywords change the puzzle, as the program's flags do:

    goal, forbid, only
        A state, or a list of states: to search towards, never to enter, and to count. `?` is any
        piece.
    moves
        The names of the moves to keep.
    metric
        `"half"` or `"quarter"`; on boards `"move"`, `"step"` or `"push"`.
    cost
        From the names of moves to their costs, from 0 to 255.
    start, no_start
        Count only what this state reaches; or drop the puzzle's own start.
    forward
        Count by distance from the start, or from the goal if there is none. Solutions then lead
        from there. A CayleyPy graph that lacks some inverse has this, unless it is False.
    level, judge
        The level of a Sokoban file; the judge format whose names the states and moves get.
    """

    _inner: _native.Puzzle
    # `None` for the changes that a stored table brought along, which cannot be added to.
    _changes: Changes | None
    # CayleyPy's names for the moves, where those could not be used.
    _own_names: dict[str, str]

    def __init__(self, puzzle: PuzzleLike, /, **changes: Unpack[Changes]) -> None:
        check_keywords("Puzzle", changes, Changes)
        if isinstance(puzzle, str | os.PathLike):
            self._inner = _native.Puzzle.open(os.fspath(puzzle), native_changes(changes))
            self._changes = changes
            self._own_names = {}
            for note in self._inner.notes():
                warnings.warn(note, stacklevel=2)
            return
        base = puzzle if isinstance(puzzle, Puzzle) else _from_cayleypy(puzzle)
        self._inner = base._inner
        self._changes = base._changes
        self._own_names = base._own_names
        if changes:
            self._change(changes)

    def _change(self, changes: Changes) -> None:
        if self._changes is None:
            raise InputError(f"{self} cannot be changed further; open the puzzle itself")
        self._changes = self._changes | changes
        renamed = self._changes.copy()
        moves = renamed.get("moves")
        if moves is not None:
            renamed["moves"] = self._native_names("moves", moves)
        costs = renamed.get("cost")
        if isinstance(costs, Mapping):
            renamed["cost"] = {self._native_name(move): cost for move, cost in costs.items()}
        self._inner = self._inner.changed(native_changes(renamed))

    @classmethod
    def _of(cls, native: _native.Puzzle, own_names: Mapping[str, str] | None = None) -> Puzzle:
        puzzle = cls.__new__(cls)
        puzzle._inner = native
        puzzle._changes = None if native.options() else {}
        puzzle._own_names = dict(own_names or {})
        return puzzle

    @classmethod
    def from_text(cls, text: str, format: str = "toml") -> Puzzle:
        """The puzzle of a definition file's text. `format` is the extension of such a file."""
        return cls._of(_native.Puzzle.from_text(f"puzzle.{format.lstrip('.')}", text))

    @classmethod
    def from_permutations(
        cls,
        moves: Mapping[str, Permutation] | Iterable[Permutation],
        goal: StateLike | None = None,
        *,
        inverses: bool = True,
        forward: bool = False,
        name: str = "puzzle",
    ) -> Puzzle:
        """The puzzle whose moves are these permutations: `p` gives `new[i] = old[p[i]]`.

        moves
            By their names. Those of a list are called `g0`, `g1` and so on.
        goal
            A label for each cell, where equal labels look alike. It is `0, 1, 2, ...` by default.
        inverses
            Whether each move can be played backwards too, as `L'` for `L`.
        forward
            Count by distance from the goal, and not to it. Without inverses these may differ.
        """
        if not isinstance(moves, Mapping):
            moves = {f"g{place}": own for place, own in enumerate(listed("moves", moves))}
        permutations = [
            (move, [whole_number(f"a cell of move {move}", cell) for cell in listed(move, own)])
            for move, own in moves.items()
        ]
        if not permutations:
            raise InputError(f"{name}: a puzzle needs a move")
        text = state_text(range(len(permutations[0][1])) if goal is None else goal)
        puzzle = cls._of(_native.Puzzle.from_permutations(name, permutations, text, inverses))
        if forward:
            puzzle._change({"forward": True})
        return puzzle

    @property
    def name(self) -> str:
        """As a report has it."""
        return self._inner.name()

    @property
    def options(self) -> str:
        """The program's flags for the changes that were made."""
        return self._inner.options()

    @property
    def moves(self) -> list[str]:
        """The names of all moves, with their inverses and powers."""
        return self._shown_names(self._inner.moves())

    @property
    def description(self) -> str:
        """The cells, moves and goals in words."""
        return self._inner.description()

    def apply(self, moves: str | Iterable[str], state: StateLike | None = None) -> State:
        """The state that these moves make of `state`, or else of the start or the goal."""
        if isinstance(moves, str):
            text = self._native_text(moves)
        else:
            text = " ".join(self._native_names("moves", moves))
        return self._inner.apply(text, None if state is None else native_state(state))

    def to_toml(self) -> str:
        """A definition file that gives the same counts."""
        return self._inner.to_toml()

    def _shown_names(self, moves: Iterable[str]) -> list[str]:
        return [self._own_names.get(move, move) for move in moves]

    @cached_property
    def _by_own_name(self) -> dict[str, str]:
        return {own: name for name, own in self._own_names.items()}

    @cached_property
    def _own_name_pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self._by_own_name, key=len, reverse=True)
        return re.compile(rf"(?<![^\s,])(?:{'|'.join(map(re.escape, longest_first))})(?![^\s,])")

    def _native_name(self, move: str) -> str:
        return self._by_own_name.get(move, move)

    def _native_text(self, moves: str) -> str:
        """A blank or a comma inside one of CayleyPy's names separates nothing."""
        return self._own_name_pattern.sub(lambda found: self._native_name(found[0]), moves)

    def _native_names(self, what: str, moves: str | Iterable[str]) -> list[str]:
        if isinstance(moves, str):
            return names(what, self._native_text(moves))
        return [self._native_name(move) for move in names(what, moves)]

    def __str__(self) -> str:
        return f"{self.name} {self.options}".rstrip()

    def __repr__(self) -> str:
        return f"<Puzzle {self}>"


PuzzleLike: TypeAlias = Puzzle | PathLike | GraphDefinition | Graph


def _from_cayleypy(graph: GraphDefinition | Graph) -> Puzzle:
    definition = graph.definition if isinstance(graph, Graph) else graph
    if not isinstance(definition, GraphDefinition):
        kinds = "a name, a path, a Puzzle or a CayleyPy definition"
        raise TypeError(f"a puzzle must be {kinds}, not {type(graph).__name__}")
    if not definition.generators_permutations:
        raise InputError("a CayleyPy group of matrices is not supported, only one of permutations")
    own_names = move_names(definition.generator_names)
    puzzle = Puzzle.from_permutations(
        dict(zip(own_names, definition.generators_permutations, strict=True)),
        definition.central_state,
        inverses=False,
        # CayleyPy counts from the central state. With all inverses that is the same as to it.
        forward=not definition.generators_inverse_closed,
        name=definition.name or "graph",
    )
    puzzle._own_names = {name: own for name, own in own_names.items() if name != own}
    return puzzle


@dataclass(frozen=True, kw_only=True)
class Family:
    """A family of the catalog."""

    name: str
    example: str
    """A member, as `Puzzle` takes it."""
    about: str


def families() -> list[Family]:
    """The catalog."""
    return [
        Family(name=name, example=example, about=about)
        for name, example, about in _native.families()
    ]
