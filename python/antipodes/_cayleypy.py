"""CayleyPy's graph definitions, known by their attributes alone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

# What cannot be part of a move's name. CayleyPy's usual names, such as `(0,1)`, have some.
_SEPARATORS = re.compile(r"[^\w'+\-^]+")


@runtime_checkable
class GraphDefinition(Protocol):
    """A `cayleypy.CayleyGraphDef`."""

    @property
    def name(self) -> str: ...
    @property
    def generators_permutations(self) -> Sequence[Sequence[int]]: ...
    @property
    def generator_names(self) -> Sequence[str]: ...
    @property
    def central_state(self) -> Sequence[int]: ...
    @property
    def generators_inverse_closed(self) -> bool: ...


@runtime_checkable
class Graph(Protocol):
    """A `cayleypy.CayleyGraph`."""

    @property
    def definition(self) -> GraphDefinition: ...


def move_names(generator_names: Sequence[str]) -> dict[str, str]:
    """A different name that a move can have for each generator, with the name to show for it."""
    own_names: dict[str, str] = {}
    for own in generator_names:
        stem = _SEPARATORS.sub("_", own).strip("_") or "g"
        name = stem
        while name in own_names or (name != own and name in generator_names):
            name = f"{name}_{len(own_names)}"
        is_ambiguous = own in own_names.values() or _reads_as_others(own, generator_names)
        own_names[name] = name if is_ambiguous else own
    return own_names


def _reads_as_others(name: str, all_names: Sequence[str]) -> bool:
    """Whether a text of moves could mean none by it, or others, as by `R U` beside `R` and `U`."""
    words = name.replace(",", " ").split()
    return words != [name] and all(word in all_names for word in words)
