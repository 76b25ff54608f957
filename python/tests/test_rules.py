"""Rules that are Python functions, on single states and on arrays."""

import collections
import csv
import itertools
import os
import runpy
import signal
import threading
from pathlib import Path

import numpy
import pytest

import antipodes
from antipodes import Puzzle

EXAMPLES = Path(__file__).parents[2] / "examples"


def naive(start, moves, is_goal):
    """Each state that the start reaches, with its distance or `None`, and the start's solutions."""
    before, pending = {start: []}, collections.deque([start])
    while pending:
        state = pending.popleft()
        for _, after in moves(state):
            if after not in before:
                pending.append(after)
            before.setdefault(after, []).append(state)
    distances = {state: 0 for state in before if is_goal(state)}
    ways, pending = collections.Counter(distances.keys()), collections.deque(distances)
    while pending:
        state = pending.popleft()
        for other in before[state]:
            if other not in distances:
                distances[other] = distances[state] + 1
                pending.append(other)
            if distances[other] == distances[state] + 1:
                ways[other] += ways[state]
    return {state: distances.get(state) for state in before}, ways[start]


def pours(state):
    a, b = state
    yield "fill A", (3, b)
    yield "empty B", (a, 0)
    amount = min(a, 5 - b)
    yield "pour", (a - amount, b + amount)


def pour_all(states):
    a, b = states[:, 0], states[:, 1]
    amount = numpy.minimum(a, 5 - b)
    pairs = [(a * 0 + 3, b), (a, b * 0), (a - amount, b + amount)]
    return numpy.array(pairs).transpose(2, 0, 1)


def climb(height):
    return [(step, height + step, 1 + step) for step in (1, 3) if height + step <= 9]


@pytest.mark.parametrize("name", ["ricochet_robots", "water_sort", "bloxorz"])
def test_the_examples_agree_with_a_naive_search(name):
    example = runpy.run_path(str(EXAMPLES / f"{name}.py"))
    puzzle, start = example["puzzle"], example["START"]
    distances, solutions = naive(start, example["moves"], example["is_goal"])
    counts = collections.Counter(distances.values())
    result = antipodes.analyze(puzzle)
    assert result.unsolvable == counts.pop(None, 0)
    assert dict(enumerate(result.counts)) == counts
    assert (result.start_distance, result.start_solutions) == (distances[start], solutions)
    assert result.start_distance >= 5
    table = antipodes.search(puzzle)
    assert set(table.dead_ends()) == {state for state, own in distances.items() if own is None}
    assert table.verify(distances.get, per_level=20) is None
    hardest = result.hardest[0]
    assert example["is_goal"](puzzle.apply(hardest.solution, hardest.state))
    assert antipodes.solve(puzzle, hardest.state) == hardest.solution
    assert "data-steps" in (result.write() / "report.html").read_text()


def test_each_function_is_called_once_for_each_state():
    calls = collections.Counter()

    def counting(function):
        return lambda state: (calls.update([(function, state)]), function(state))[1]

    jugs = Puzzle.from_rules((0, 0), counting(pours), counting(lambda state: state[1] == 4))
    result = antipodes.analyze(jugs, count_solutions=True)
    result.write()
    table = antipodes.search(jugs)
    assert table.verify(table.solve) is None
    assert table.verify(lambda state: ", ".join(table.solve(state))) is None
    assert antipodes.diameter(jugs).diameter_min >= result.max_distance
    assert set(calls.values()) == {1} and len(calls) == 2 * result.total


def test_costs_names_and_dead_ends():
    stairs = Puzzle.from_rules(0, climb, lambda height: height == 7, name="Stairs")
    result = antipodes.analyze(stairs, dead_ends=True)
    assert (result.start_distance, result.start_solutions, result.unsolvable) == (10, 3, 2)
    table = antipodes.search(stairs)
    assert table.solve(0) == [1, 3, 3] and table.solve(8) is None
    assert table.distance(-3) == 14 and table.distances([0, 9, -3]).tolist() == [10, -1, 14]
    assert table.verify(lambda height: [1] * (7 - height)).state == 4
    with (result.write() / "dead-ends.csv").open() as file:
        rows = {tuple(row) for row in csv.reader(file)}
    assert rows == {("dead_end", "from", "move"), ("8", "7", "1"), ("8", "5", "3"), ("9", "6", "3")}


def test_without_a_goal_distances_are_from_the_start():
    endless = Puzzle.from_rules(1, lambda n: {"double": 2 * n, "add": n + 3})
    result = antipodes.analyze(endless, max_distance=2)
    assert result.counts == [1, 2, 3] and not result.complete
    assert antipodes.solve(endless, 11) == ["add", "double", "add"]
    with pytest.raises(antipodes.TooFarError):
        antipodes.search(endless, max_distance=2).distance(1000)


def test_arrays_give_what_single_states_give():
    names = ["fill A", "empty B", "pour"]
    arrays = Puzzle.from_arrays([0, 0], pour_all, lambda rows: rows[:, 1] == 4, names=names)
    single = Puzzle.from_rules((0, 0), pours, lambda state: state[1] == 4)
    one, other = antipodes.analyze(arrays), antipodes.analyze(single)
    assert one.counts == other.counts and one.hardest[0].solution == other.hardest[0].solution
    table = antipodes.search(arrays)
    states, distances = table.sample(100, arrays=True)
    assert len(states) == one.total and (table.distances(states) == distances).all()
    assert table.solve([0, 0]) == antipodes.solve(single, (0, 0))
    after, legal = arrays.neighbours(arrays.encode([[2, 4]]))
    assert after.tolist() == [[[3, 4], [2, 0], [1, 5]]] and legal.all()


def test_illegal_moves_of_arrays_may_hold_anything():
    def steps(rows):
        after = rows[:, None, :].astype(int) + [[[-1], [2]]]
        return after, (after[:, :, 0] >= 0) & (after[:, :, 0] <= 255)

    line = Puzzle.from_arrays([0], steps, costs=[1, 1000])
    assert antipodes.analyze(line).total == 256
    assert antipodes.search(line).distance([255]) == 128 * 1000 + 1


def test_an_exception_is_raised_as_it_is_with_its_state():
    def fragile(rows):
        if (rows[:, 1] == 5).any():
            raise ZeroDivisionError("five")
        return pour_all(rows)

    for puzzle, state in [
        (Puzzle.from_rules(3, lambda n: [("down", n - n // n)]), "0"),
        (Puzzle.from_rules(3, lambda n: [("down", max(n - 1, 0))], show=lambda n: 1 / n), "0"),
        (Puzzle.from_arrays([0, 0], fragile), "[1, 5]"),
    ]:
        with pytest.raises(ZeroDivisionError) as raised:
            antipodes.analyze(puzzle)
        assert raised.value.__notes__ == [f"The state was {state}."]


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Puzzle.from_rules([0], pours), TypeError, r"state \[0\] cannot be hashed"),
        (lambda: Puzzle.from_rules(0, lambda n: [("a", [n])]), TypeError, "cannot be hashed"),
        (lambda: Puzzle.from_rules(0, lambda n: [n]), TypeError, "must yield"),
        (lambda: Puzzle.from_rules(0, lambda n: [("a", n, -1)]), ValueError, "a cost must"),
        (lambda: Puzzle.from_rules(0, lambda n: [("a", n, 0.5)]), ValueError, "a cost must"),
        (lambda: Puzzle(Puzzle.from_rules(0, climb), metric="half"), ValueError, "metric="),
        (lambda: Puzzle.from_arrays([0, 0], lambda rows: rows), ValueError, r"not \(1, 2\)"),
        (lambda: Puzzle.from_arrays([0, 0], pour_all, names=["a"]), ValueError, r"\(1, 1, 2\)"),
        (lambda: Puzzle.from_arrays([0, 0], pour_all, lambda rows: rows), ValueError, "is_goal"),
        (lambda: Puzzle.from_arrays([300], pour_all), ValueError, "0 to 255, not 300"),
    ],
)
def test_bad_rules_are_named(make, error, words):
    with pytest.raises(error, match=words):
        antipodes.analyze(make())


def test_a_graph_without_end_stops_at_the_memory_limit():
    words = Puzzle.from_rules("", lambda word: [(own, word + own * 500) for own in "ab"])
    with pytest.raises(antipodes.TooLargeError, match="levels from the start") as raised:
        antipodes.analyze(words, memory="64M")
    counts = raised.value.counts
    assert len(counts) > 8 and counts == [2**level for level in range(len(counts))]


def test_ctrl_c_stops_an_exploration():
    numbers = itertools.count(1)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        antipodes.analyze(Puzzle.from_rules(0, lambda _: [("on", next(numbers))]), memory="2G")


def test_a_function_makes_a_family():
    def ring(n, step):
        return Puzzle.from_rules(0, lambda place: [("on", (place + step) % n)], name="Ring")

    family = antipodes.sweep(ring, n=range(3, 6), step=1, threads=1)
    assert [result.puzzle.name for result in family] == [f"Ring:n={n},step=1" for n in (3, 4, 5)]
    assert "God's number of Ring, step=1, for n = 3..5: 2, 3, 4" in str(family) and family.chart
    family.write()
    assert "2, 3, 4" in Path("reports/index.html").read_text()

    def turn(n):
        return Puzzle.from_permutations([[*range(1, n), 0]] if n else [])

    family = antipodes.sweep(turn, n=[0, 4, 6])
    assert family.to_pandas()[["n", "max_distance"]].values.tolist() == [[4, 2], [6, 3]]
    assert len(family.failures) == 1 and family[0].puzzle.family == "turn"


def test_puzzles_of_one_name_keep_their_own_reports(tmp_path):
    def ring(n):
        return antipodes.Puzzle.from_rules(0, lambda i: [("on", (i + 1) % n)], name="Ring")

    assert antipodes.analyze(ring(5)).write(tmp_path) != antipodes.analyze(ring(9)).write(tmp_path)


def test_a_goal_test_on_arrays_must_give_booleans():
    puzzle = antipodes.Puzzle.from_arrays(
        [0], lambda rows: rows[:, None, :], lambda rows: [None] * len(rows)
    )
    with pytest.raises(antipodes.InputError, match="booleans"):
        antipodes.analyze(puzzle)


def test_a_matrix_can_be_given_by_its_rows():
    group = antipodes.Puzzle.from_matrices({"A": [[1, 1], [0, 1]]}, 7)
    assert antipodes.solve(group, [[1, 5], [0, 1]]) == ["A", "A"]
    assert group.apply("(A A)'") == [1, 5, 0, 1]
    with pytest.raises(antipodes.InputError, match="2 rows"):
        antipodes.Puzzle.from_matrices([[[1, 1], [0, 1]]], 7, goal=[[1, 0], [0, 1], [2, 3]])


def test_a_diameter_shows_a_state_of_several_rows_on_one_line():
    ring = Puzzle.from_rules(0, lambda n: [("on", (n + 1) % 3)], show=lambda n: f"{n}.\n..")
    assert "./.." in str(antipodes.diameter(ring))
