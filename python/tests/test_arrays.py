"""States as arrays, matrix groups, and pickling."""

import multiprocessing
import pickle
from types import SimpleNamespace

import numpy
import pytest

import antipodes
from antipodes import Puzzle

SL2 = {"A": [[1, 1], [0, 1]], "B": [[1, 0], [1, 1]]}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("burnt-pancake:4", {}),
        ("sliding:2x3", {}),
        ("sliding:3x3", {"goal": "1 2 3 ? ? ? ? ? x"}),
        ("cube222", {"max_distance": 3}),
        ("cube333", {"max_distance": 2}),
        ("cube333:cross", {"max_distance": 3}),
        ("skewb", {"max_distance": 3}),
        ("hanoi:4", {}),
        ("lock:wheels=2", {}),
        ("rush-hour", {}),
    ],
)
def test_every_puzzle_has_an_integer_form(name, options):
    table = antipodes.search(name, **options)
    puzzle = table.puzzle
    states, distances = table.sample(3, seed=1, arrays=True)
    listed = [state for level in table.sample(3, seed=1) for state in level]
    assert puzzle.decode(states) == listed and (puzzle.encode(listed) == states).all()
    assert table.distances(states).tolist() == distances.tolist() == list(map(table.distance, listed))
    after, legal = puzzle.neighbours(states[-2:])
    assert after.shape == (2, len(puzzle.moves), states.shape[1])
    for move, row, is_legal in zip(puzzle.moves, puzzle.decode(after[1]), legal[1], strict=True):
        assert row == (puzzle.apply([move], listed[-1]) if is_legal else listed[-1])


def test_numeric_labels_stay_and_the_blank_is_zero():
    assert Puzzle("sliding:2x2").encode(["1 2 x 3", [1, 2, 3, 0]]).tolist() == [[1, 2, 0, 3], [1, 2, 3, 0]]
    assert Puzzle("burnt-pancake:2").encode([[-2, 1]]).tolist() == [[-2, 1]]
    with pytest.raises(antipodes.InputError, match="row 0"):
        Puzzle("sliding:2x2").decode([[1, 2, 3, 9]])


def test_many_batches_get_the_answers_of_one():
    table = antipodes.search("pancake:8")
    stacks = numpy.random.default_rng(1).permuted(numpy.tile(numpy.arange(1, 9), (4000, 1)), axis=1)
    batches = [table.distances(batch) for batch in numpy.split(stacks, 40)]
    assert numpy.concatenate(batches)[::20].tolist() == [table.distance(own) for own in stacks[::20]]


def test_matrices_multiply_from_the_left():
    group = Puzzle.from_matrices(SL2, modulo=7)
    assert group.moves == ["A", "A'", "B", "B'"] and antipodes.analyze(group).total == 336
    assert group.apply("A B") == (numpy.array(SL2["B"]) @ SL2["A"]).ravel().tolist()
    assert antipodes.analyze(Puzzle.from_matrices(SL2, 7, goal=[1, 0])).total == 48
    with pytest.raises(antipodes.InputError, match="no inverse modulo 4"):
        Puzzle.from_matrices([[[2]]], modulo=4)


def test_a_cayleypy_group_of_matrices_is_taken():
    definition = SimpleNamespace(
        name="sl",
        generators_permutations=[],
        generators_matrices=[SimpleNamespace(matrix=numpy.array(own), modulo=5) for own in SL2.values()],
        generator_names=["(a)", "b"],
        central_state=[1, 0, 0, 1],
        generators_inverse_closed=False,
    )
    table = antipodes.search(definition)
    assert table.total == 120 and table.solve([1, 2, 0, 1]) == ["(a)", "(a)"]


def steps(number):
    yield "on", (number + 1) % 5


def count(puzzle):
    return antipodes.analyze(puzzle, threads=1)


def test_puzzles_and_results_pass_between_processes():
    puzzles = [
        Puzzle("cube222", moves="R U", metric="quarter"),
        Puzzle("rush-hour"),
        Puzzle.from_matrices(SL2, modulo=5),
        Puzzle.from_rules(0, steps),
    ]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.map(count, puzzles)
    for number, (puzzle, theirs) in enumerate(zip(puzzles, results, strict=True)):
        own = count(puzzle)
        assert (str(theirs), theirs.counts, theirs.hardest) == (str(own), own.counts, own.hardest)
        folders = own.write(f"own{number}"), theirs.write(f"theirs{number}")
        assert len({(folder / "report.html").read_text() for folder in folders}) == 1


def test_tables_sweeps_and_diameters_can_be_pickled():
    def again(thing):
        return pickle.loads(pickle.dumps(thing))

    table = antipodes.search("pancake:6", max_distance=3, progress=lambda _: None)
    assert again(table).counts == table.counts
    for result in antipodes.sweep("pancake:0..4"), antipodes.diameter("hanoi:3"):
        assert str(again(result)) == str(result)
        again(result).write()
    result = again(antipodes.analyze(Puzzle.from_rules(0, lambda n: [("on", (n + 1) % 3)])))
    assert result.counts == [1, 1, 1]
    with pytest.raises(antipodes.InputError, match="could not be pickled"):
        antipodes.analyze(result.puzzle)
