"""The Python module beside CayleyPy, beside the program, and beside a loop of look-ups.

    pip install . cayleypy torch && cargo build --release
    python benches/from_python.py target/release/antipodes

Everything runs on two threads of the processor. The results are Markdown tables.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy
import torch
from cayleypy import CayleyGraph, MatrixGroups, PermutationGroups

import antipodes

Result = TypeVar("Result")

THREADS = 2
# A quick job is repeated for about this many seconds, up to `MOST_RUNS` times.
SECONDS = 6.0
MOST_RUNS = 21
LOOK_UPS = 1_000_000


def measure(job: Callable[[], Result]) -> tuple[float, Result]:
    """The median of its seconds, and its result."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
        if sum(times) > SECONDS or len(times) == MOST_RUNS:
            return statistics.median(times), result


def heading(columns: str) -> None:
    print(f"\n| {columns} |\n|{' --- |' * len(columns.split('|'))}")


def counts_of_cayleypy(definition: Any) -> list[int]:
    return list(CayleyGraph(definition, device="cpu").bfs().layer_sizes)


def counts_of_module(puzzle: Any) -> list[int]:
    return antipodes.analyze(puzzle, threads=THREADS, progress=False).counts


def counts_of_program(program: str, puzzle: str) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "analyze", puzzle, "--json", f"--threads={THREADS}", f"--out={folder}"]
        output = subprocess.run(command, check=True, capture_output=True).stdout
    return [int(level["count"]) for level in json.loads(output)[0]["distribution"]]


def beside_cayleypy() -> None:
    torch.set_num_threads(THREADS)
    heading("graph | states | CayleyPy | antipodes | times faster")
    for title, definition in [
        ("10 pancakes", PermutationGroups.pancake(10)),
        ("binary LRX of 26", PermutationGroups.lrx(26).with_central_state([0] * 13 + [1] * 13)),
        ("SL(2, 223)", MatrixGroups.special_linear_fundamental_roots(2, modulo=223)),
        ("the Heisenberg group modulo 216", MatrixGroups.heisenberg(modulo=216)),
    ]:
        theirs, expected = measure(partial(counts_of_cayleypy, definition))
        ours, counts = measure(partial(counts_of_module, definition))
        assert counts == expected, f"{title}: the two disagree"
        print(
            f"| {title} | {sum(counts):,} | {theirs:.2f} s | {ours:.4f} s | {theirs / ours:.0f} |"
        )


def beside_the_program(program: str) -> None:
    heading("analyze | the program | Python | times as long")
    for puzzle in "pancake:12", "pancake:13", "magic-well":
        theirs, expected = measure(partial(counts_of_program, program, puzzle))
        ours, counts = measure(partial(counts_of_module, puzzle))
        assert counts == expected, f"{puzzle}: the two disagree"
        print(f"| `{puzzle}` | {theirs:.3f} s | {ours:.3f} s | {ours / theirs:.2f} |")


def one_by_one(table: antipodes.Table, states: list[list[int]]) -> list[int | None]:
    return [table.distance(state) for state in states]


def beside_a_loop() -> None:
    heading("a million look-ups in | a loop | one call | times faster")
    for size in 8, 10, 12:
        table = antipodes.search(f"pancake:{size}", threads=THREADS, progress=False)
        sorted_stacks = numpy.tile(numpy.arange(1, size + 1), (LOOK_UPS, 1))
        states = numpy.random.default_rng(size).permuted(sorted_stacks, axis=1)
        loop, expected = measure(partial(one_by_one, table, states.tolist()))
        call, distances = measure(partial(table.distances, states))
        assert distances.tolist() == expected, f"pancake:{size}: the two disagree"
        print(f"| `pancake:{size}` | {loop:.2f} s | {call:.3f} s | {loop / call:.0f} |")


if __name__ == "__main__":
    beside_cayleypy()
    beside_the_program(sys.argv[1])
    beside_a_loop()
