"""Bloxorz: roll a block of 1x1x2 over the tiles, until it stands upright on the hole.

    python examples/bloxorz.py

A state has the two places under the block, which are the same place while the block stands.
"""

from collections.abc import Iterator

import antipodes

Place = tuple[int, int]
Block = tuple[Place, Place]

LEVEL = [
    "###       ",
    "######    ",
    "######### ",
    " #########",
    "     ##O##",
    "      ### ",
]
TILES = {(y, x): sign for y, row in enumerate(LEVEL) for x, sign in enumerate(row) if sign != " "}
START: Block = ((1, 1), (1, 1))
DIRECTIONS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def moves(block: Block) -> Iterator[tuple[str, Block]]:
    for name, (down, right) in DIRECTIONS.items():
        ahead = {(y + down, x + right) for y, x in block} - set(block)
        if block[0] == block[1]:
            ahead |= {(y + down, x + right) for y, x in ahead}
        if ahead <= TILES.keys():
            yield name, (min(ahead), max(ahead))


def is_goal(block: Block) -> bool:
    return block[0] == block[1] and TILES[block[0]] == "O"


def show(block: Block) -> str:
    rows = (
        ["B" if (y, x) in block else sign for x, sign in enumerate(row)]
        for y, row in enumerate(LEVEL)
    )
    return "\n".join(map("".join, rows))


puzzle = antipodes.Puzzle.from_rules(START, moves, is_goal, show=show, name="Bloxorz")

if __name__ == "__main__":
    result = antipodes.analyze(puzzle)
    print(result)
    print("The page is in", result.write())
