"""Analyses, sweeps and diameters."""

import csv
import math
import random
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

import antipodes

PUZZLES = Path(__file__).parents[2] / "tests" / "data" / "puzzles"


def naive_distances(permutations, start):
    distances = {tuple(start): 0}
    queue = [tuple(start)]
    for state in queue:
        for permutation in permutations:
            moved = tuple(state[cell] for cell in permutation)
            if moved not in distances:
                distances[moved] = distances[state] + 1
                queue.append(moved)
    return distances


def cayleypy_definition(permutations, central_state, names=None):
    inverses = [sorted(range(len(own)), key=own.__getitem__) for own in permutations]
    return SimpleNamespace(
        name="",
        generators_permutations=permutations,
        generator_names=names or [",".join(map(str, own)) for own in permutations],
        central_state=central_state,
        generators_inverse_closed=all(own in permutations for own in inverses),
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_cayleypy_definition_agrees_with_a_naive_search(seed):
    generator = random.Random(seed)
    cells = generator.randint(2, 6)
    permutations = [generator.sample(range(cells), cells) for _ in range(generator.randint(1, 3))]
    central_state = [generator.randrange(cells) for _ in range(cells)]
    naive = naive_distances(permutations, central_state)
    definition = cayleypy_definition(permutations, central_state)

    levels = Counter(naive.values())
    assert antipodes.analyze(definition).counts == [levels[own] for own in range(len(levels))]
    table = antipodes.search(SimpleNamespace(definition=definition))
    assert table.distances(list(naive)).tolist() == list(naive.values())
    assert table.verify(table.solve) is None


def test_moves_keep_the_names_of_cayleypy():
    swaps = cayleypy_definition([[1, 0, 2], [0, 2, 1]], [0, 1, 2], ["(0,1)", "(1,2)"])
    assert antipodes.search(swaps).solve([0, 2, 1]) == ["(1,2)"]
    assert antipodes.analyze(swaps, moves="(0,1)").hardest[0].solution == ["(0,1)"]
    assert antipodes.Puzzle(swaps).apply("(0,1) (1,2)") == [1, 2, 0]
    for names in ["(0,1)", "(1,2)"], ["(0 1)", "(1 2)"], ["a", "a"]:
        table = antipodes.search(cayleypy_definition([[1, 0, 2], [0, 2, 1]], [0, 1, 2], names))
        assert table.verify(lambda state, table=table: " ".join(table.solve(state))) is None


def test_a_name_of_cayleypy_that_reads_as_other_moves_is_changed():
    swaps = [[1, 0, 2], [0, 2, 1], [2, 1, 0]]
    puzzle = antipodes.Puzzle(cayleypy_definition(swaps, [0, 1, 2], ["R", "U", "R U"]))
    assert puzzle.moves == ["R", "R_U", "U"]
    assert puzzle.apply("R U") == puzzle.apply(["R", "U"]) != puzzle.apply("R_U")
    unnamed = antipodes.Puzzle(cayleypy_definition(swaps, [0, 1, 2], ["R", "U", ""]))
    assert (unnamed.moves, unnamed.apply("")) == (["R", "U", "g"], [0, 1, 2])


def test_a_changed_name_is_never_that_of_another_generator():
    swaps = [[1, 0, 2], [0, 2, 1]]
    for names in ["", "g"], ["g ", "g"], ["(g)", "g"]:
        puzzle = antipodes.Puzzle(cayleypy_definition(swaps, [0, 1, 2], names))
        assert puzzle.apply(["g"]) == puzzle.apply("g") == [0, 2, 1]


def test_a_one_way_graph_of_cayleypy_can_be_counted_either_way():
    turn = cayleypy_definition([[1, 2, 0]], [0, 1, 2], ["L"])
    assert antipodes.solve(turn, [1, 2, 0]) == ["L"]
    assert antipodes.solve(turn, [1, 2, 0], forward=False) == ["L", "L"]


def test_the_lock_counts_pairs_as_ints():
    result = antipodes.analyze("lock")
    assert result.total == 9**8 and all(type(count) is int for count in result.counts)
    hardest = result.hardest[0]
    assert len(antipodes.solve("lock", hardest.state, hardest.target)) == result.max_distance


def test_hardest_instances_replay(lrx):
    result = antipodes.analyze(lrx, hardest="all", count_solutions=True)
    (hardest,) = result.hardest
    assert lrx.apply(hardest.solution, hardest.state) == [0, 1, 2, 3]
    assert len(hardest.solution) == result.max_distance == 6
    assert type(hardest.solution_count) is int


def test_free_moves_give_endless_solutions(lrx):
    result = antipodes.analyze(lrx, cost={"X": 0}, count_solutions=True)
    assert result.hardest[0].solution_count == math.inf


def test_files_and_keywords():
    path = PUZZLES / "two-wheels.kpuzzle.json"
    assert antipodes.analyze(path).counts == [1, 6, 18, 29, 6]
    assert antipodes.analyze(path, moves="A,B").counts == [1, 4, 8, 16, 24, 6, 1]
    text = (PUZZLES / "two-wheels.gap").read_text()
    assert antipodes.analyze(antipodes.Puzzle.from_text(text, "gap")).total == 2520
    assert antipodes.analyze("pancake:5", goal=[1, "?", "?", "?", "?"]).counts == [1, 4]
    near = antipodes.analyze("pancake:20", max_distance=2)
    assert (near.counts, near.complete) == ([1, 19, 342], False)


def test_reports_hold_the_same_counts():
    result = antipodes.analyze("pancake:5")
    result.write("out")
    with open("out/pancake-5/distribution.csv") as file:
        assert [int(row["count"]) for row in csv.DictReader(file)] == result.counts
    assert "pancake:5" in Path("out/index.html").read_text()


def test_a_sweep_goes_on_past_a_failure(lrx):
    found = antipodes.sweep(["pancake:3..4", "pancake:30..31", lrx], metric="half,quarter")
    assert [result.total for result in found] == [6, 6, 24, 24, 24, 24]
    assert len(found.failures) == 4
    assert all(isinstance(own, antipodes.TooLargeError) for own in found.failures.values())
    assert found.distributions()["count"].sum() == found.to_pandas()["total"].sum() == 108
    found.write("out")
    assert len(list(Path("out").glob("*/summary.csv"))) == 6


def test_a_sweep_keeps_every_failure_of_puzzles_that_were_made(lrx):
    large = antipodes.Puzzle.from_permutations(
        {"L": [*range(1, 30), 0], "X": [1, 0, *range(2, 30)]}
    )
    found = antipodes.sweep([large, antipodes.Puzzle("pancake:4"), large, lrx], moves="L X")
    assert (len(found), len(found.failures)) == (1, 3)


def test_a_metric_that_does_not_suit_leaves_the_others_and_is_shown():
    found = antipodes.sweep([antipodes.Puzzle("pancake:4")], metric="half,push")
    assert (len(found), list(found.failures)) == (1, ["puzzle 1 --metric push"])
    assert "puzzle 1" in str(found)


def test_a_diameter_can_exceed_the_maximum_distance():
    puzzle = antipodes.Puzzle.from_permutations([[1, 0, 2], [0, 2, 1]], goal=[0, 1, 0])
    found = antipodes.diameter(puzzle)
    assert (antipodes.analyze(puzzle).max_distance, found.diameter, found.radius) == (1, 2, 1)
    assert found.eccentricities == {1: 1, 2: 2}
    assert sorted(found.farthest) == [[0, 0, 1], [1, 0, 0]]


def test_a_name_stays_text_in_a_notebook():
    puzzle = antipodes.Puzzle.from_permutations([[1, 0]], name="<b>two</b>")
    for result in antipodes.analyze(puzzle), antipodes.sweep([puzzle]), antipodes.diameter(puzzle):
        assert "&lt;b&gt;two" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert "<img" in antipodes.analyze(puzzle)._repr_html_()


def test_all_boards_of_a_game_have_components_and_levels(tmp_path):
    game = "rush-hour:all,size=4"
    result = antipodes.analyze(game, hardest=4)
    assert (result.unsolvable, result.components) == (2412, [217, 135, 50, 45, 27, 8, 8, 3])
    assert [level.distance for level in result.levels] == [7, 7, 7, 6]
    assert all(antipodes.solve(game, level.state) == level.solution for level in result.levels)
    assert (result.write(tmp_path) / "levels.csv").read_text().count("\n") == 5
    assert antipodes.analyze("pancake:4").components is None
