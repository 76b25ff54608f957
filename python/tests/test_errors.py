"""Bad input raises an exception of a fitting class, with the cause."""

from pathlib import Path

import numpy
import pytest

import antipodes
from antipodes import InputError


@pytest.mark.parametrize(
    ("moves", "goal", "kind", "cause"),
    [
        ({"A": [0, 0, 1]}, None, InputError, "`A` must list each cell once"),
        ({"A": [1, 2, 3]}, None, InputError, "from 0"),
        ({"A": [-1, 0]}, None, InputError, "from 0"),
        ({"A": [1, 0]}, [0, 1, 2], InputError, "lists 2 cells, but the puzzle has 3"),
        ({"A": [1, 0], "B": [2, 1, 0]}, None, InputError, "`B`"),
        ({"A": [1.0, 0.0]}, None, TypeError, "whole number"),
        ({"A": "10"}, None, TypeError, "sequence"),
        ({"A": [1, 2, 0]}, [0, 1], InputError, "lists 3 cells, but the puzzle has 2"),
        ({"A": range(70_000)}, None, InputError, "limit of 10,000 cells"),
        ({}, None, InputError, "needs a move"),
    ],
)
def test_a_list_that_is_no_permutation(moves, goal, kind, cause):
    with pytest.raises(kind, match=cause):
        antipodes.Puzzle.from_permutations(moves, goal)


@pytest.mark.parametrize(
    ("states", "kind", "cause"),
    [
        (numpy.arange(4), InputError, "shape"),
        (numpy.zeros((1, 2, 4), int), InputError, "shape"),
        (numpy.zeros((2, 3), int), InputError, "has 4 cells"),
        (numpy.zeros((2, 0), int), InputError, "has 4 cells"),
        (numpy.zeros((2, 4)), TypeError, "float64"),
        ([[0, 1, 2, 3], [0, 1, 2, 9]], InputError, "row 1: .*9"),
        ([[0, 1, 2, 3], [0, 1, 2, 2]], InputError, "row 1"),
    ],
)
def test_an_array_of_the_wrong_shape_or_type(lrx, states, kind, cause):
    with pytest.raises(kind, match=cause):
        antipodes.search(lrx).distances(states)


@pytest.mark.parametrize(
    ("puzzle", "options", "kind", "cause"),
    [
        ("pancak:5", {}, ValueError, "did you mean `pancake`"),
        ("pancake:4..6", {}, ValueError, "`sweep`"),
        ("pancake:20", {}, MemoryError, "max_distance="),
        ("missing.toml", {}, FileNotFoundError, "missing.toml"),
        (5, {}, TypeError, "not int"),
        ("pancake:5", {"thread": 1}, TypeError, "did you mean 'threads'"),
        ("pancake:5", {"moves": []}, ValueError, "at least one"),
        ("pancake:5", {"threads": 0}, ValueError, "from 1 to"),
        ("pancake:5", {"memory": "lots"}, ValueError, "a size"),
        ("pancake:5", {"cost": {"F2": -1}}, ValueError, "from 0 to 1000000"),
        ("pancake:5", {"metric": "third"}, ValueError, "one of half"),
    ],
)
def test_a_wrong_puzzle_or_option(puzzle, options, kind, cause):
    with pytest.raises(kind, match=cause):
        antipodes.analyze(puzzle, **options)


def test_the_exception_of_a_solver_is_raised_as_it_is(lrx):
    table = antipodes.search(lrx)
    with pytest.raises(ZeroDivisionError):
        table.verify(lambda state: 1 // 0)
    with pytest.raises(TypeError, match="1.5"):
        table.verify(lambda state: 1.5)
    assert table.verify(table.distance) is None


def test_a_verification_of_nothing_is_refused(lrx):
    with pytest.raises(InputError, match="per_level"):
        antipodes.search(lrx).verify(lambda state: 99, per_level=0)


def test_a_damaged_table():
    antipodes.search("pancake:7").save("whole.table")
    Path("cut.table").write_bytes(Path("whole.table").read_bytes()[:-100])
    with pytest.raises(antipodes.DamagedError, match="cut.table"):
        antipodes.open_table("cut.table")
