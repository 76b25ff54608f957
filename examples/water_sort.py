"""Water sort: pour between tubes until each holds one colour or nothing.

    python examples/water_sort.py

A tube is a text with a letter for each unit of water, from the bottom. The top colour can be poured
into an empty tube or onto the same colour, as far as there is room.
"""

from collections.abc import Iterator
from itertools import permutations

import antipodes

Tubes = tuple[str, ...]

HEIGHT = 4
START: Tubes = ("rgby", "gbyr", "byrg", "yrgb", "", "")


def moves(tubes: Tubes) -> Iterator[tuple[str, Tubes]]:
    for (source, full), (target, other) in permutations(enumerate(tubes), 2):
        if full and other[-1:] in ("", full[-1]) and len(other) < HEIGHT:
            amount = min(len(full) - len(full.rstrip(full[-1])), HEIGHT - len(other))
            after = list(tubes)
            after[source], after[target] = full[:-amount], other + full[-amount:]
            yield f"{source + 1}>{target + 1}", tuple(after)


def is_goal(tubes: Tubes) -> bool:
    return all(tube == tube[:1] * HEIGHT for tube in tubes)


def show(tubes: Tubes) -> str:
    rows = zip(*(tube.ljust(HEIGHT, ".") for tube in tubes), strict=True)
    return "\n".join(map("".join, reversed(list(rows))))


puzzle = antipodes.Puzzle.from_rules(START, moves, is_goal, show=show, name="Water sort")

if __name__ == "__main__":
    result = antipodes.analyze(puzzle, dead_ends=True)
    print(result)
    print("The page and the dead ends are in", result.write())
