"""The analysis of a family, or of any puzzles side by side."""

from __future__ import annotations

import inspect
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, cast

from . import _native
from ._analysis import Analysis, native_selection
from ._defined import Defined
from ._display import frame, notebook_html
from ._errors import InputError, TooFarError, TooLargeError
from ._form import Searched
from ._keywords import (
    Changes,
    Options,
    PathLike,
    changes_in,
    check_keywords,
    native_changes,
    native_settings,
)
from ._progress import watching
from ._puzzle import UNNAMED, Puzzle, PuzzleLike
from ._states import names

if TYPE_CHECKING:
    import pandas

_FIGURES = (
    "total",
    "max_distance",
    "hardest_count",
    "mean_distance",
    "diameter_min",
    "diameter_max",
    "complete",
    "start_distance",
    "unsolvable",
    "start_solutions",
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Sweep:
    """What `sweep` found: a sequence of analyses. A notebook plots God's number over the sizes."""

    results: list[Analysis]
    failures: dict[str, Exception]
    """Each member that is invalid or too large, with the reason."""
    _inner: _native.Sweep

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each result: its puzzle, its figures, and its parameters, such as `n`."""
        columns = dict.fromkeys(["puzzle", "options", *_FIGURES])
        rows = []
        for result in self.results:
            row: dict[str, object] = {
                "puzzle": result.puzzle.name,
                "options": result.puzzle.options,
            }
            for figure in _FIGURES:
                # As in `overview.csv`, the cell stays empty, and `complete` tells why.
                with suppress(TooFarError):
                    row[figure] = getattr(result, figure)
            for parameter, value in result.puzzle.parameters.items():
                row[parameter] = value
                columns[parameter] = None
            rows.append(row)
        return frame(rows, list(columns))

    def distributions(self) -> pandas.DataFrame:
        """A row for each result and distance: `puzzle`, `options`, `distance` and `count`."""
        rows = [
            (result.puzzle.name, result.puzzle.options, distance, count)
            for result in self.results
            for distance, count in result._inner.levels()
        ]
        return frame(rows, ["puzzle", "options", "distance", "count"])

    def write(self, folder: PathLike = "reports") -> None:
        """Writes each report, the overview and the index page, as the program's `--out` does."""
        self._inner.write(folder)

    @property
    def chart(self) -> str | None:
        """God's number and the mean over each family, as the text of an SVG file."""
        return self._inner.chart()

    def __iter__(self) -> Iterator[Analysis]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, place: int) -> Analysis:
        return self.results[place]

    def __str__(self) -> str:
        return self._inner.text().rstrip()

    def __repr__(self) -> str:
        return f"<Sweep: {len(self.results)} counted, {len(self.failures)} not>"

    def _repr_html_(self) -> str:
        return notebook_html(str(self), self.chart)


def _in_each_metric(changes: Changes) -> list[Changes]:
    metrics = names("metric", changes.get("metric"))
    return [changes | {"metric": metric} for metric in metrics] or [changes]


def _by_title(failures: list[tuple[str, Exception]]) -> dict[str, Exception]:
    titled: dict[str, Exception] = {}
    for number, (title, error) in enumerate(failures, start=1):
        titled[f"{title} ({number})" if title in titled else title] = error
    return titled


def _members(make: Callable[..., PuzzleLike], values: dict[str, Any]) -> list[Puzzle | InputError]:
    """Calls `make` with every combination of the values, and puts the results in one family."""
    if not values:
        raise TypeError(
            "sweep() needs values for the function's parameters, such as n=range(4, 10)"
        )
    choices = [
        own if isinstance(own, Iterable) and not isinstance(own, str) else [own]
        for own in values.values()
    ]
    members: list[tuple[Puzzle | InputError, dict[str, Any]]] = []
    for combination in itertools.product(*choices):
        parameters = dict(zip(values, combination, strict=True))
        try:
            members.append((Puzzle(make(**parameters)), parameters))
        except InputError as error:
            members.append((error, parameters))
    # The family is called as all its members are, or else as the function is.
    names = {own.family or own.name for own, _ in members if isinstance(own, Puzzle)}
    family = names.pop() if len(names) == 1 else UNNAMED
    if family == UNNAMED:
        family = getattr(make, "__name__", UNNAMED).replace("<lambda>", UNNAMED)
    return [
        Puzzle(own, family=family, parameters=parameters) if isinstance(own, Puzzle) else own
        for own, parameters in members
    ]


def sweep(
    puzzles: PuzzleLike | Iterable[PuzzleLike] | Callable[..., PuzzleLike],
    /,
    *,
    hardest: int | Literal["all"] | None = None,
    classes: bool = False,
    count_solutions: bool = False,
    dead_ends: bool = False,
    **keywords: Any,
) -> Sweep:
    """Analyzes a range such as `"pancake:4..9"`, a list of any puzzles and ranges, or a family.

    A family is a function that makes a puzzle: `sweep(make_puzzle, n=range(4, 10))` calls it with
    each value of `n`. The other keywords are those of `analyze`, and `metric` may be several. A
    member that is invalid or too large goes to `failures`, and the others still run.
    """
    members: Iterable[PuzzleLike | InputError]
    if callable(puzzles):
        taken = set(Options.__annotations__) - set(inspect.signature(puzzles).parameters)
        members = _members(puzzles, {key: own for key, own in keywords.items() if key not in taken})
        keywords = {key: own for key, own in keywords.items() if key in taken}
    elif isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        members = [puzzles]
    else:
        members = puzzles
    check_keywords("sweep", keywords, Options)
    options = cast(Options, keywords)
    changes = changes_in(options)
    selection = native_selection(hardest, classes, count_solutions, dead_ends)
    entries: list[str | tuple[str, _native.Puzzle] | tuple[str, str, bool]] = []
    made: dict[int, tuple[Puzzle, Searched]] = {}
    with watching(options.get("progress")) as watcher:
        for number, member in enumerate(members, start=1):
            if isinstance(member, str | os.PathLike):
                entries.append(os.fspath(member))
                continue
            for variant in _in_each_metric(changes):
                metric = f" --metric {variant['metric']}" if variant.get("metric") else ""
                title = f"puzzle {number}{metric}"
                try:
                    if isinstance(member, InputError):
                        raise member
                    own = Puzzle(member, **variant)
                    title = str(own)
                    searched = own._form.searched(options, watcher)
                except (InputError, TooLargeError) as error:
                    entries.append((title, str(error), isinstance(error, TooLargeError)))
                    continue
                made[len(entries)] = own, searched
                entries.append((title, searched.inner))
        # The changes are left only for names. Those of Python rules may have no native form.
        if not any(isinstance(entry, str) for entry in entries):
            changes = {}
        inner, found, failures = _native.sweep(
            entries, native_changes(changes), selection, native_settings(options), watcher
        )
    results = []
    for entry, native, result in found:
        own, searched = made.get(entry) or (Puzzle._of(Defined(native)), Defined(native))
        results.append(Analysis._of(result, own, searched))
    return Sweep(results=results, failures=_by_title(failures), _inner=inner)
