"""A puzzle whose rules are Python functions.

The rules are explored from the start, which calls the user's functions once for each state. The
library then searches the moves that were found, and knows each state only by a number.
"""

from __future__ import annotations

import pickle
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import InputError
from ._form import Integers, NativeState, Neighbours, Watcher
from ._keywords import Changes, Settings, SolveOptions, family_in, native_settings
from ._states import State

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

_LONGEST_REPR = 2000


def blame(error: BaseException, state: Any) -> None:
    """Adds the state that caused an exception to the exception's notes."""
    if isinstance(error, Exception):
        note = f"The state was {repr(state)[:_LONGEST_REPR]}."
        # Python shows the notes from version 3.11 on, and only then has `add_note`.
        error.__dict__.setdefault("__notes__", []).append(note)


def _lost(*_: object) -> Any:
    raise InputError("this puzzle's functions could not be pickled; make the puzzle again here")


class States(ABC):
    """The states that an exploration has found, by their numbers."""

    @abstractmethod
    def at(self, number: int) -> State: ...

    @abstractmethod
    def numbers_of(self, states: Any) -> list[int] | NDArray[numpy.int64]:
        """The number of each state, or -1 for a state that was not found."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Rules(ABC):
    """The `Form` of Python rules. A subclass says how the functions are called."""

    title: str
    start: Any
    moves: Callable[[Any], Any]
    is_goal: Callable[[Any], Any] | None
    show: Callable[[Any], object] | None
    family: str | None = None
    parameters: dict[str, str] = field(default_factory=dict)
    # The whole exploration, once there is one.
    _explored: list[Explored] = field(default_factory=list, init=False)

    @abstractmethod
    def checked(self, state: Any) -> State:
        """A state in the form that results have, or an exception if it is no state."""

    @abstractmethod
    def successors(self, state: State) -> list[tuple[Any, State]]: ...

    @abstractmethod
    def is_solved(self, state: State) -> bool: ...

    @abstractmethod
    def towards(self, goal: State) -> Rules: ...

    @abstractmethod
    def play(self, run: _native.Exploration, watcher: Watcher) -> tuple[States, dict[str, Any]]:
        """Explores from the start. Returns the states, and the moves' names by their texts."""

    def text(self, state: State) -> str:
        return str(state if self.show is None else self.show(state))

    @property
    def name(self) -> str:
        """The title, with the parameters unless it shows their values, as a definition has it."""
        words = iter(re.findall(r"\d+|[^\W\d]+", self.title))
        if all(value in words for value in self.parameters.values()):
            return self.title
        return f"{self.title}:{','.join(map('='.join, self.parameters.items()))}"

    @property
    def options(self) -> str:
        return ""

    def description(self) -> str:
        goal = "any state that `is_goal` accepts"
        lines = {
            "puzzle": self.name,
            "start": self.text(self.start),
            "goal": goal if self.is_goal else "none: distances are from the start",
            "moves": ", ".join(map(str, self.move_names())),
        }
        return "\n".join(f"{key:8}{text}" for key, text in lines.items())

    def move_names(self) -> list[Any]:
        return list(dict.fromkeys(name for name, _ in self.successors(self.start)))

    def changed(self, changes: Changes) -> Rules:
        rules = self
        for keyword, value in changes.items():
            if keyword == "start" and value is not None:
                rules = replace(rules, start=self.checked(value))
            elif keyword == "forward" and value:
                rules = replace(rules, is_goal=None)
            elif (
                keyword not in ("family", "parameters") and value is not None and value is not False
            ):
                raise InputError(f"{keyword}= cannot change rules that are Python functions")
        family = family_in(changes)
        return replace(rules, family=family[0], parameters=dict(family[1])) if family else rules

    def apply(self, moves: str | Iterable[Any], state: Any) -> State:
        """Moves may share a name. If the names can end at several states, a goal is the answer."""
        ends = [self.start if state is None else self.checked(state)]
        rest = moves.strip(", ") if isinstance(moves, str) else [str(move) for move in moves]
        while rest:
            steps = [(str(name), after) for end in ends for name, after in self.successors(end)]
            if isinstance(rest, str):
                name, rest = first_name(rest, [name for name, _ in steps])
            else:
                name, *rest = rest
            later = [after for own, after in steps if own == name]
            if not later:
                raise InputError(f"the move {name!r} cannot be played from {ends[0]!r}")
            ends = [after for place, after in enumerate(later) if after not in later[:place]]
        answers = ends if len(ends) == 1 else list(filter(self.is_solved, ends))
        if not answers:
            raise InputError(f"moves share these names, so they can lead to {len(ends)} states")
        return answers[0]

    def to_toml(self) -> str:
        raise InputError(f"the rules of {self.name} are Python functions, which no file can hold")

    def encode(self, states: Iterable[Any]) -> Integers:
        raise self._without_cells()

    def decode(self, array: ArrayLike) -> list[State]:
        raise self._without_cells()

    def neighbours(self, array: ArrayLike) -> Neighbours:
        raise self._without_cells()

    def _without_cells(self) -> InputError:
        return InputError(f"the states of {self.name} have no integer form; see `from_arrays`")

    def searched(self, settings: Settings, watcher: Watcher) -> Explored:
        if settings.get("work_dir") is not None:
            raise InputError(
                f"the rules of {self.name} are Python functions, so it has no work_dir"
            )
        if self._explored:
            return self._explored[0]
        run = _native.Exploration(self.is_goal is not None, False, native_settings(settings))
        explored = Explored(self, run, watcher)
        if self.is_goal is not None or settings.get("max_distance") is None:
            self._explored.append(explored)
        return explored

    def solve(
        self, state: Any, target: Any, settings: SolveOptions, watcher: Watcher
    ) -> list[Any] | None:
        if target is not None:
            raise InputError("only a puzzle of pairs takes a target")
        if settings.get("time_limit") or settings.get("guide") or settings.get("guide_dir"):
            raise InputError("rules in Python take no time_limit, guide or guide_dir")
        found = self.solution(state, settings, watcher)
        return None if found is None else found[1]

    def solution(
        self, state: Any, settings: Settings, watcher: Watcher
    ) -> tuple[int, list[Any]] | None:
        """A state's distance and solution, from an exploration that ends at the nearest goal."""
        state = self.checked(state)
        rules = self.towards(state) if self.is_goal is None else replace(self, start=state)
        run = _native.Exploration(True, True, native_settings(settings))
        _, names = rules.play(run, watcher)
        found = run.solution()
        return None if found is None else (found[0], [names[move] for move in found[1]])

    def for_pickling(self) -> Rules:
        try:
            pickle.dumps(self)
        except (pickle.PicklingError, AttributeError, TypeError):
            return replace(self, moves=_lost, is_goal=self.is_goal and _lost, show=None)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_explored": []}


def first_name(text: str, names: Iterable[str]) -> tuple[str, str]:
    """Splits the longest of the names, or else a word, off a text of moves such as `fill A, pour`."""
    fitting = (own for own in names if own and re.match(rf"{re.escape(own)}([\s,]|$)", text))
    name = max(fitting, key=len, default=re.split(r"[\s,]", text)[0])
    return name, re.sub(r"^[\s,]+", "", text[len(name) :])


class _Texts:
    """Writes states for the library, whose threads cannot raise the exception of a user's `show`."""

    def __init__(self, rules: Rules, states: States) -> None:
        # A copy has no reference to the exploration, which would keep both in memory for ever.
        self._rules = replace(rules)
        self._states = states
        self.errors: list[Exception] = []

    def __call__(self, number: int) -> str:
        state = self._states.at(number)
        try:
            return self._rules.text(state)
        except Exception as error:  # noqa: BLE001 - `raise_pending` raises it again.
            blame(error, state)
            self.errors.append(error)
            return ""


class Explored:
    """The `Searched` of Python rules. A native state is a list with the state's number."""

    def __init__(self, rules: Rules, run: _native.Exploration, watcher: Watcher) -> None:
        self._rules = replace(rules)
        self._states, self._names = rules.play(run, watcher)
        self._texts = _Texts(rules, self._states)
        family = None if rules.family is None else (rules.family, list(rules.parameters.items()))
        self.inner = run.puzzle(rules.name, self._texts, family)

    def native_state(self, state: Any) -> NativeState | None:
        number = int(self._states.numbers_of([self._rules.checked(state)])[0])
        return None if number < 0 else [number]

    def native_rows(self, states: Any) -> NDArray[numpy.int64]:
        import numpy

        return numpy.asarray(self._states.numbers_of(states), numpy.int64).reshape(-1, 1)

    def shown_state(self, state: NativeState) -> State:
        return self._states.at(int(state[0]))

    def shown_rows(self, numbers: NDArray[numpy.int64]) -> list[State]:
        return [self._states.at(number) for number in numbers.tolist()]

    def shown_array(self, numbers: NDArray[numpy.int64]) -> Integers:
        return self._rules.encode(self.shown_rows(numbers))

    def shown_names(self, moves: Iterable[str]) -> list[Any]:
        return [self._names.get(move, move) for move in moves]

    def native_names(self, what: str, moves: str | Iterable[Any]) -> list[str]:
        if not isinstance(moves, str):
            return [str(move) for move in moves]
        names, rest = [], moves.strip(", \n")
        while rest:
            name, rest = first_name(rest, self._names)
            names.append(name)
        return names

    def raise_pending(self) -> None:
        errors, self._texts.errors = self._texts.errors, []
        if errors:
            raise errors[0]


class _Objects(States):
    def __init__(self, start: Any) -> None:
        self.inner = _native.Objects(start)

    def at(self, number: int) -> State:
        return self.inner.state(number)

    def numbers_of(self, states: Any) -> list[int]:
        return [-1 if (own := self.inner.find(state)) is None else own for state in states]


@dataclass(frozen=True, kw_only=True, eq=False)
class StateRules(Rules):
    """Rules whose functions take one state, which may be any hashable value."""

    def checked(self, state: Any) -> State:
        _native.Objects(state)
        return state

    def successors(self, state: State) -> list[tuple[Any, State]]:
        try:
            moves = self.moves(state)
            return [move[:2] for move in (moves.items() if isinstance(moves, dict) else moves)]
        except Exception as error:
            blame(error, state)
            raise

    def is_solved(self, state: State) -> bool:
        return self.is_goal is not None and bool(self.is_goal(state))

    def towards(self, goal: State) -> Rules:
        return replace(self, is_goal=lambda state: state == goal)

    def play(self, run: _native.Exploration, watcher: Watcher) -> tuple[States, dict[str, Any]]:
        states = _Objects(self.start)
        return states, run.play_functions(states.inner, self.moves, self.is_goal, blame, watcher)
