"""Rules in Python beside a plain Python program, and batches of look-ups beside an earlier build.

    pip install . && python benches/python_rules.py [PYTHON_WITH_AN_EARLIER_ANTIPODES]

Each job runs in a process of its own, which reports the seconds and the peak memory of the job. The
results are Markdown tables.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy

import antipodes

Code = tuple[int, ...]

ROUNDS = 3
BATCH = 10_000
BATCHES = 100

# Six wheels of ten digits turn only upwards, and a wheel is stuck while its left neighbour shows 9.
WHEELS = 6
START: Code = (0,) * WHEELS
NAMES = [f"turn {wheel}" for wheel in range(WHEELS)]


def moves(code: Code) -> Iterator[tuple[str, Code]]:
    for wheel, name in enumerate(NAMES):
        if code[wheel - 1] != 9:
            yield name, (*code[:wheel], (code[wheel] + 1) % 10, *code[wheel + 1 :])


def is_goal(code: Code) -> bool:
    return code[0] == 7 and code[2] == 4 and code[4] == 1


def moves_of_all(codes: Any) -> tuple[Any, Any]:
    after = codes[:, None, :] + numpy.eye(WHEELS, dtype=numpy.uint8)
    after[after == 10] = 0
    return after, numpy.roll(codes, 1, axis=1) != 9


def goals_of_all(codes: Any) -> Any:
    return (codes[:, 0] == 7) & (codes[:, 2] == 4) & (codes[:, 4] == 1)


def plain() -> list[int]:
    predecessors: dict[Code, list[Code]] = {START: []}
    queue = deque([START])
    while queue:
        code = queue.popleft()
        for _, after in moves(code):
            known = predecessors.get(after)
            if known is None:
                predecessors[after] = [code]
                queue.append(after)
            else:
                known.append(code)
    distances = {code: 0 for code in predecessors if is_goal(code)}
    queue = deque(distances)
    while queue:
        code = queue.popleft()
        distance = distances[code] + 1
        for before in predecessors[code]:
            if before not in distances:
                distances[before] = distance
                queue.append(before)
    return [count for _, count in sorted(Counter(distances.values()).items())]


def reported(puzzle: antipodes.Puzzle) -> list[int]:
    result = antipodes.analyze(puzzle, threads=2, progress=False)
    with tempfile.TemporaryDirectory() as folder:
        result.write(folder)
    return result.counts


def from_rules() -> list[int]:
    return reported(antipodes.Puzzle.from_rules(START, moves, is_goal))


def from_arrays() -> list[int]:
    return reported(antipodes.Puzzle.from_arrays(START, moves_of_all, goals_of_all, names=NAMES))


def look_ups() -> Callable[[], list[int]]:
    """Makes a table and batches of stacks, and returns the job that looks them up."""
    table = antipodes.search("pancake:12", threads=2, progress=False)
    sorted_stacks = numpy.tile(numpy.arange(1, 13), (BATCH * BATCHES, 1))
    batches = numpy.split(numpy.random.default_rng(1).permuted(sorted_stacks, axis=1), BATCHES)
    return lambda: [int(table.distances(batch).sum()) for batch in batches]


def run_here(name: str) -> None:
    job = look_ups() if name == "look_ups" else globals()[name]
    start = time.perf_counter()
    result = job()
    seconds = time.perf_counter() - start
    print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, result]))


def compare(columns: str, jobs: dict[str, tuple[str, str]]) -> None:
    """Prints a row for each job, which is an interpreter and a name. The first is the baseline."""
    runs: dict[str, list[Any]] = {title: [] for title in jobs}
    for _ in range(ROUNDS):
        for title, (python, name) in jobs.items():
            command = [python, __file__, "--run", name]
            runs[title].append(json.loads(subprocess.check_output(command)))
    print(f"\n| {columns} | time | memory | times faster |\n|{' --- |' * 4}")
    baseline = next(iter(runs.values()))
    for title, own in runs.items():
        assert own[0][2] == baseline[0][2], f"{title}: the results differ"
        seconds, slowest = (statistics.median(run[0] for run in some) for some in (own, baseline))
        print(f"| {title} | {seconds:.2f} s | {own[0][1]:.0f} MiB | {slowest / seconds:.1f} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--run"]:
        run_here(sys.argv[2])
        sys.exit()
    names = ["plain", "from_rules", "from_arrays"]
    compare("a million states", {f"`{name}`": (sys.executable, name) for name in names})
    if sys.argv[1:]:
        builds = {"the earlier build": sys.argv[1], "this build": sys.executable}
        jobs = {title: (python, "look_ups") for title, python in builds.items()}
        compare(f"{BATCHES} batches of {BATCH:,} stacks of 12 pancakes", jobs)
