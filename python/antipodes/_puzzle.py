"""Puzzles: from the catalog, files, permutations, matrices, Python functions and CayleyPy."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from . import _native
from ._cayleypy import Graph, GraphDefinition, move_names
from ._defined import Defined
from ._errors import InputError
from ._form import Form, Integers, Neighbours
from ._keywords import Changes, PathLike, check_keywords, native_changes
from ._rules import StateRules
from ._states import State, StateLike, listed, state_text, whole_number

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

Permutation: TypeAlias = Iterable[SupportsIndex]
Matrix: TypeAlias = Iterable[Iterable[SupportsIndex]]

UNNAMED = "puzzle"


class Puzzle:
    """A puzzle's cells, pieces, moves and goals.

    `Puzzle("pancake:9")` is from the catalog, and `Puzzle("cube.tws")` from a file. A CayleyPy
    graph or definition is taken as it is. Every function that takes a puzzle takes these too.

    Keywords change the puzzle, as the program's flags do:

    goal
        A state or a list of states to solve towards. In a state, `?` stands for any piece.
    forbid
        A state or a list of states that no solution may enter.
    only
        A state or a list of states, usually with `?`. Only the states that match are counted.
    moves
        The names of the moves to keep.
    metric
        `"half"` or `"quarter"`; on boards `"move"`, `"step"` or `"push"`.
    cost
        From the names of moves to their costs, from 0 to 1,000,000.
    start
        Count only the states that can be reached from this state.
    no_start
        Ignore the puzzle's own start.
    forward
        Count distances from the start, or from the goal if there is no start. Solutions then lead
        from there to each state. This is the default for a CayleyPy graph that lacks some inverse.
    level
        The level of a Sokoban file.
    judge
        A judge format, which can give the pieces and moves other names.
    family, parameters
        A name, and a `dict` such as `{"n": 9}`. Reports compare and plot the members of a family.

    A puzzle from `from_rules` takes only `start`, `forward`, `family` and `parameters`.
    """

    _form: Form

    def __init__(self, puzzle: PuzzleLike, /, **changes: Unpack[Changes]) -> None:
        check_keywords("Puzzle", changes, Changes)
        if isinstance(puzzle, str | os.PathLike):
            inner = _native.Puzzle.open(os.fspath(puzzle), native_changes(changes))
            self._form = Defined(inner, changes)
            _warn_of_notes(inner)
            return
        form = (puzzle if isinstance(puzzle, Puzzle) else _from_cayleypy(puzzle))._form
        self._form = form.changed(changes) if changes else form

    @classmethod
    def _of(cls, form: Form, **changes: Unpack[Changes]) -> Puzzle:
        """The puzzle of a form, with those of the changes that are given."""
        puzzle = cls.__new__(cls)
        puzzle._form = form.changed(changes) if any(changes.values()) else form
        return puzzle

    @classmethod
    def from_text(cls, text: str, format: str = "toml") -> Puzzle:
        """The puzzle of a definition file's text. `format` is the extension of such a file."""
        inner = _native.Puzzle.from_text(f"{UNNAMED}.{format.lstrip('.')}", text)
        _warn_of_notes(inner)
        return cls._of(Defined(inner))

    @classmethod
    def from_permutations(
        cls,
        moves: Mapping[str, Permutation] | Iterable[Permutation],
        goal: StateLike | None = None,
        *,
        inverses: bool = True,
        forward: bool = False,
        name: str = UNNAMED,
        family: str | None = None,
        parameters: Mapping[str, object] | None = None,
    ) -> Puzzle:
        """The puzzle whose moves are these permutations: `p` gives `new[i] = old[p[i]]`.

        moves
            A `dict` from names to permutations, or a list, whose moves are named `g0`, `g1` and so on.
        goal
            A label for each cell, where equal labels look alike. It is `0, 1, 2, ...` by default.
        inverses
            Whether each move can be played backwards too, as `L'` for `L`.
        forward
            Count the moves from the goal to each state. This matters only without inverses.
        """
        permutations = [
            (move, [whole_number(f"a cell of move {move}", cell) for cell in listed(move, own)])
            for move, own in _by_name(moves).items()
        ]
        if not permutations:
            raise InputError(f"{name}: a puzzle needs a move")
        text = state_text(range(len(permutations[0][1])) if goal is None else goal)
        inner = _native.Puzzle.from_permutations(name, permutations, text, inverses)
        return cls._of(Defined(inner), forward=forward, family=family, parameters=parameters)

    @classmethod
    def from_matrices(
        cls,
        moves: Mapping[str, Matrix] | Iterable[Matrix],
        modulo: int,
        goal: ArrayLike | None = None,
        *,
        inverses: bool = True,
        forward: bool = False,
        name: str = UNNAMED,
        family: str | None = None,
        parameters: Mapping[str, object] | None = None,
    ) -> Puzzle:
        """The group of these square matrices modulo a number. The move `A` gives `A @ state`.

        A state is the list of a matrix's entries, row by row. The `goal` is the identity, unless
        it is given as a matrix or a vector. The other keywords are those of `from_permutations`.
        """
        import numpy

        modulo = whole_number("modulo", modulo)

        def entries(what: str, row: Any) -> list[int]:
            numbers = (whole_number(f"an entry of {what}", own) for own in listed(what, row))
            return [number % max(modulo, 1) for number in numbers]

        matrices = [
            (move, [entries(f"a row of {move}", row) for row in listed(f"the matrix {move}", own)])
            for move, own in _by_name(moves).items()
        ]
        if not matrices:
            raise InputError("moves must have at least one matrix")
        size = len(matrices[0][1])
        if goal is not None and numpy.ndim(goal) > 1 and numpy.shape(goal)[:-1] != (size,):
            raise InputError(f"the goal must have {size} rows, not the shape {numpy.shape(goal)}")
        text = None if goal is None else state_text(entries("the goal", numpy.ravel(goal)))
        inner = _native.Puzzle.from_matrices(name, matrices, modulo, text, inverses)
        return cls._of(Defined(inner), forward=forward, family=family, parameters=parameters)

    @classmethod
    def from_rules(
        cls,
        start: Hashable,
        moves: Callable[[Any], Iterable[tuple[Any, Any] | tuple[Any, Any, int]]],
        is_goal: Callable[[Any], object] | None = None,
        *,
        show: Callable[[Any], object] | None = None,
        name: str = UNNAMED,
        family: str | None = None,
        parameters: Mapping[str, object] | None = None,
    ) -> Puzzle:
        """The puzzle of the states that `start` reaches. States are any hashable values.

        moves
            Takes a state, and yields `(name, next state)` or `(name, next state, cost)` for each
            legal move. Solutions prefer earlier moves.
        is_goal
            Tells whether a state is solved. Without it, distances are counted from the start.
        show
            Gives a state's text for reports. A page draws a text of several lines as a grid.

        The first search calls `moves` and `is_goal` once for each state, and the puzzle keeps the
        results for later searches.
        """
        _check_functions(moves=moves, is_goal=is_goal, show=show)
        rules = StateRules(title=name, start=start, moves=moves, is_goal=is_goal, show=show)
        rules.checked(start)
        return cls._of(rules, family=family, parameters=parameters)

    @classmethod
    def from_arrays(
        cls,
        start: ArrayLike,
        moves: Callable[[Any], Any],
        is_goal: Callable[[Any], Any] | None = None,
        *,
        names: Iterable[Any] | None = None,
        costs: Iterable[int] | None = None,
        show: Callable[[Any], object] | None = None,
        name: str = UNNAMED,
        family: str | None = None,
        parameters: Mapping[str, object] | None = None,
    ) -> Puzzle:
        """Like `from_rules`, but far faster. A state is a row of numbers from 0 to 255.

        moves
            Takes an `(n, cells)` array of `uint8`, and returns an `(n, moves, cells)` array. It may
            also return an `(n, moves)` array that tells which moves are legal.
        is_goal
            Takes the same array, and returns an array of `n` truth values.
        names, costs
            One for each move. By default they are `g0`, `g1` and so on, and 1.
        """
        from ._arrays import ArrayRules

        _check_functions(moves=moves, is_goal=is_goal, show=show)
        names = None if names is None else listed("names", names)
        if costs is not None:
            costs = [whole_number("a cost", cost) for cost in listed("costs", costs)]
            if names is not None and len(names) != len(costs):
                raise InputError(f"there are {len(names)} names, but {len(costs)} costs")
        rules = ArrayRules(
            title=name,
            start=ArrayRules.first_state(start),
            moves=moves,
            is_goal=is_goal,
            show=show,
            names=names,
            costs=costs,
        )
        return cls._of(rules, family=family, parameters=parameters)

    @property
    def name(self) -> str:
        """The name that reports give the puzzle."""
        return self._form.name

    @property
    def options(self) -> str:
        """The program's flags for the changes that were made."""
        return self._form.options

    @property
    def family(self) -> str | None:
        """The name of the puzzle's family, if it belongs to one."""
        return self._form.family

    @property
    def parameters(self) -> dict[str, int | str]:
        """The puzzle's parameters in its family, such as `{"n": 9}`."""
        values = self._form.parameters.items()
        return {name: int(value) if value.isdecimal() else value for name, value in values}

    @property
    def moves(self) -> list[Any]:
        """The names of all moves, with their inverses and powers.

        For a puzzle from `from_rules`, these are the moves that the start has.
        """
        return self._form.move_names()

    @property
    def description(self) -> str:
        """The cells, moves and goals in words."""
        return self._form.description()

    def apply(self, moves: str | Iterable[Any], state: Any = None) -> State:
        """Plays these moves from `state`, which is by default the start or the goal."""
        return self._form.apply(moves, state)

    def encode(self, states: Iterable[StateLike]) -> Integers:
        """An integer array with one of these states in each row.

        A piece whose label is a number has that number, and a sliding puzzle's blank has 0. Other
        pieces get the next free numbers, with a number for each orientation.
        """
        return self._form.encode(states)

    def decode(self, array: ArrayLike) -> list[State]:
        """The state in each row of an array that `encode` or `Table.sample` has made."""
        return self._form.decode(array)

    def neighbours(self, array: ArrayLike) -> Neighbours:
        """Plays each of the puzzle's `moves` from the state in each row of an array.

        Returns an `(n, moves, cells)` array of the results, and an `(n, moves)` array that tells
        which moves are legal. A move that is not legal leaves its state as it is.
        """
        return self._form.neighbours(array)

    def to_toml(self) -> str:
        """A definition file that gives the same counts."""
        return self._form.to_toml()

    def __str__(self) -> str:
        return f"{self.name} {self.options}".rstrip()

    def __repr__(self) -> str:
        return f"<Puzzle {self}>"


PuzzleLike: TypeAlias = Puzzle | PathLike | GraphDefinition | Graph


def _by_name(moves: Mapping[str, Any] | Iterable[Any]) -> Mapping[str, Any]:
    if isinstance(moves, Mapping):
        return moves
    return {f"g{place}": own for place, own in enumerate(listed("moves", moves))}


def _check_functions(**functions: object) -> None:
    for keyword, function in functions.items():
        if not callable(function) and (function is not None or keyword == "moves"):
            raise TypeError(f"{keyword} must be a function, not {type(function).__name__}")


def _warn_of_notes(inner: _native.Puzzle) -> None:
    for note in inner.notes():
        warnings.warn(note, stacklevel=3)


def _from_cayleypy(graph: GraphDefinition | Graph) -> Puzzle:
    definition = graph.definition if isinstance(graph, Graph) else graph
    if not isinstance(definition, GraphDefinition):
        kinds = "a name, a path, a Puzzle or a CayleyPy definition"
        raise TypeError(f"a puzzle must be {kinds}, not {type(graph).__name__}")
    own_names = move_names(definition.generator_names)
    # CayleyPy counts from the central state. With all inverses that is the same as to it.
    forward = not definition.generators_inverse_closed
    name, goal = definition.name or "graph", definition.central_state
    if definition.generators_permutations:
        moves = dict(zip(own_names, definition.generators_permutations, strict=True))
        puzzle = Puzzle.from_permutations(moves, goal, inverses=False, forward=forward, name=name)
    else:
        generators = getattr(definition, "generators_matrices", [])
        moduli = {generator.modulo for generator in generators}
        if len(moduli) != 1 or 0 in moduli:
            raise InputError(f"{name}: a CayleyPy group of matrices needs one modulo above 0")
        matrices = {move: own.matrix for move, own in zip(own_names, generators, strict=True)}
        puzzle = Puzzle.from_matrices(
            matrices, moduli.pop(), goal, inverses=False, forward=forward, name=name
        )
    assert isinstance(puzzle._form, Defined)
    puzzle._form.own_names = {name: own for name, own in own_names.items() if name != own}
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
