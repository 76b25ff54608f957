"""A solver for Open the Lock, to try `antipodes verify` on:

    antipodes verify lock -- python3 examples/lock_solver.py

Swaps and turns do not interfere, so it tries every order of the wheels.
"""

import sys
from itertools import combinations, permutations


def distance(start: str, target: str) -> int:
    def cost(order: tuple[int, ...]) -> int:
        swaps = sum(a > b for a, b in combinations(order, 2))
        gaps = (abs(int(start[wheel]) - int(digit)) for wheel, digit in zip(order, target))
        return swaps + sum(min(gap, 9 - gap) for gap in gaps)

    return min(map(cost, permutations(range(len(start)))))


def main() -> None:
    _count, *codes = sys.stdin.read().split()
    for start, target in zip(codes[::2], codes[1::2]):
        print(distance(start, target))


if __name__ == "__main__":
    main()
