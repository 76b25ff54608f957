"""The analysis of a family, or of any puzzles side by side."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _native
from ._analysis import Analysis, native_selection
from ._display import frame, notebook_html
from ._errors import InputError, TooFarError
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
from ._puzzle import Puzzle, PuzzleLike
from ._states import names

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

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
            for parameter, value in result.puzzle._inner.parameters():
                row[parameter] = int(value) if value.isdecimal() else value
                columns[parameter] = None
            rows.append(row)
        return frame(rows, list(columns))

    def distributions(self) -> pandas.DataFrame:
        """A row for each result and distance: `puzzle`, `options`, `distance` and `count`."""
        rows = [
            (result.puzzle.name, result.puzzle.options, distance, count)
            for result in self.results
            for distance, count in enumerate(result.counts)
        ]
        return frame(rows, ["puzzle", "options", "distance", "count"])

    def write(self, folder: PathLike = "reports") -> None:
        """Writes each report, the overview and the index page, as the program's `--out` does."""
        self._inner.write(folder)

    @property
    def chart(self) -> str | None:
        """God's number and the mean over each family of the catalog, as the text of an SVG file."""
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


def sweep(
    puzzles: PuzzleLike | Iterable[PuzzleLike],
    /,
    *,
    hardest: int | Literal["all"] | None = None,
    classes: bool = False,
    count_solutions: bool = False,
    **options: Unpack[Options],
) -> Sweep:
    """Analyzes a range such as `"pancake:4..9"`, or a list of any puzzles and ranges.

    The keywords are those of `analyze`, and `metric` may be several. A member that is invalid or
    too large goes to `failures`, and the others still run.
    """
    check_keywords("sweep", options, Options)
    changes = changes_in(options)
    if isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        puzzles = [puzzles]
    entries: list[str | _native.Puzzle | tuple[str, str]] = []
    made: dict[int, Puzzle] = {}
    for number, puzzle in enumerate(puzzles, start=1):
        if isinstance(puzzle, str | os.PathLike):
            entries.append(os.fspath(puzzle))
            continue
        for variant in _in_each_metric(changes):
            try:
                own = Puzzle(puzzle, **variant)
            except InputError as error:
                metric = f" --metric {variant['metric']}" if variant.get("metric") else ""
                entries.append((f"puzzle {number}{metric}", str(error)))
                continue
            made[len(entries)] = own
            entries.append(own._inner)

    selection = native_selection(hardest, classes, count_solutions)
    with watching(options.get("progress")) as watcher:
        found = _native.sweep(
            entries, native_changes(changes), selection, native_settings(options), watcher
        )
    results = [
        Analysis._of(result, made.get(entry) or Puzzle._of(result.puzzle()))
        for entry, result in found.results
    ]
    return Sweep(results=results, failures=_by_title(found.failures()), _inner=found)
