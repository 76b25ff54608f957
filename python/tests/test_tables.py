"""Looking states up, and verifying solvers."""

import itertools

import numpy
import pytest

import antipodes


@pytest.mark.parametrize("engine", ["sparse", "dense", "blocks"])
def test_an_array_gets_the_distances_of_its_rows(engine):
    table = antipodes.search("pancake:7", engine=engine)
    states = numpy.array(list(itertools.permutations(range(1, 8))))
    distances = table.distances(states)
    assert distances.tolist() == [table.distance(state) for state in states]
    assert numpy.bincount(distances).tolist() == table.counts


def test_any_array_of_integers_is_read(lrx):
    table = antipodes.search(lrx)
    states = numpy.array(list(itertools.permutations(range(4))))
    expected = table.distances(states).tolist()
    for same in states.astype("u1"), states.astype(">i4"), numpy.asfortranarray(states):
        assert table.distances(same).tolist() == expected
    assert table.distances(states[::-2]).tolist() == expected[::-2]
    assert table.distances(states[:0]).tolist() == []


def test_a_state_without_a_solution():
    table = antipodes.search(antipodes.Puzzle.from_permutations([[1, 2, 0]]))
    assert table.distance([1, 0, 2]) is None and table.solve([1, 0, 2]) is None
    assert table.distances([[1, 0, 2], [1, 2, 0]]).tolist() == [-1, 1]


def test_a_saved_table_brings_its_puzzle(lrx):
    antipodes.search(lrx, moves=["X"]).save("swap.table")
    table = antipodes.open_table("swap.table", threads=1)
    assert (table.counts, table.solve([1, 0, 2, 3])) == ([1, 1], ["X"])


def test_verify_gives_the_simplest_mismatch():
    table = antipodes.search("pancake:6")

    def gives_up(state):
        return min(table.distance(state), 4)

    for per_level in None, 3:
        mismatch = table.verify(gives_up, per_level=per_level)
        assert (mismatch.expected, mismatch.got, table.distance(mismatch.state)) == (5, 4, 5)
    assert table.verify(table.distance) is None


@pytest.mark.parametrize("answer", [None, -1, 2**70, ["L"], ["X", "X"], ["nonsense"]])
def test_a_wrong_answer_is_a_mismatch(lrx, answer):
    mismatch = antipodes.search(lrx).verify(lambda state: answer)
    assert mismatch == antipodes.Mismatch(state=[0, 1, 2, 3], expected=0, got=answer)


def test_a_sample_is_seeded_and_at_its_distances():
    table = antipodes.search("pancake:6")
    levels = table.sample(3, seed=7)
    assert levels == table.sample(3, seed=7) != table.sample(3, seed=8)
    for distance, level in enumerate(levels):
        assert [table.distance(state) for state in level] == [distance] * len(level)


def test_too_far_to_know_is_never_taken_for_no_solution():
    far = [4, 6, 2, 5, 1, 3]
    near = antipodes.search("pancake:6", max_distance=2)
    stopped = antipodes.analyze("pancake:6", start=far, max_distance=2)
    for ask in [
        lambda: antipodes.solve("pancake:6", far, max_distance=2),
        lambda: near.distance(far),
        lambda: near.solve(far),
        lambda: near.distances([[1, 2, 3, 4, 5, 6], far]),
        lambda: stopped.start_distance,
    ]:
        with pytest.raises(antipodes.TooFarError, match="stopped at distance 2"):
            ask()
    assert antipodes.solve("sliding:2x2", "2 1 3 x", max_distance=2) is None


def test_a_state_that_the_start_does_not_reach_is_answered():
    table = antipodes.search("sliding:2x2", start="2 1 3 x")
    assert (table.distance("1 2 x 3"), table.solve("1 2 x 3")) == (1, ["r"])
    assert table.distance("2 1 x 3") is None
    with pytest.raises(antipodes.InputError, match="no state"):
        table.verify(lambda state: 99)

    swaps = antipodes.Puzzle.from_permutations({"A": [1, 0, 2]}, goal=[0, 1, 2])
    table = antipodes.search(swaps, start=[2, 1, 0])
    assert table.distances([[1, 0, 2], [2, 1, 0], [0, 1, 2]]).tolist() == [1, -1, 0]
