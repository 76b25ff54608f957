"""Exact distance distributions, diameters and hardest instances of puzzles.

>>> import antipodes
>>> antipodes.analyze("pancake:5").counts
[1, 4, 12, 35, 48, 20]

`analyze`, `sweep` and `diameter` count. `search` keeps a `Table` of all distances, to look states
up and to verify a solver. `solve` takes one state of a puzzle that may be too large for a table.
"""

from ._analysis import Analysis, Instance, Level, analyze
from ._diameter import Diameter, diameter
from ._errors import DamagedError, Error, InputError, TooFarError, TooLargeError
from ._native import VERSION
from ._progress import Progress
from ._puzzle import Family, Puzzle, families
from ._solve import solve
from ._states import State
from ._sweep import Sweep, sweep
from ._table import Mismatch, Table, open_table, search

__version__: str = VERSION

__all__ = [
    "Analysis",
    "DamagedError",
    "Diameter",
    "Error",
    "Family",
    "InputError",
    "Instance",
    "Level",
    "Mismatch",
    "Progress",
    "Puzzle",
    "State",
    "Sweep",
    "Table",
    "TooFarError",
    "TooLargeError",
    "analyze",
    "diameter",
    "families",
    "open_table",
    "search",
    "solve",
    "sweep",
]
