"""Ricochet Robots: a robot slides until it hits a wall or another robot.

    python examples/ricochet_robots.py

The first robot must stop on the target. A state has the row and column of each robot.
"""

from collections.abc import Iterator

import antipodes

Place = tuple[int, int]
Robots = tuple[Place, ...]

SIZE = 6
TARGET = (2, 3)
START: Robots = ((0, 0), (5, 5), (0, 5))
# Each wall stands between two places.
WALLS = [{(0, 2), (0, 3)}, {(3, 0), (4, 0)}, {(4, 4), (4, 5)}, {(1, 1), (2, 1)}, {(5, 1), (5, 2)}]
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def slide(robots: Robots, place: Place, step: Place) -> Place:
    ahead = place[0] + step[0], place[1] + step[1]
    is_free = 0 <= min(ahead) and max(ahead) < SIZE and ahead not in robots
    return slide(robots, ahead, step) if is_free and {place, ahead} not in WALLS else place


def moves(robots: Robots) -> Iterator[tuple[str, Robots]]:
    for number, place in enumerate(robots):
        for direction, step in DIRECTIONS.items():
            if (end := slide(robots, place, step)) != place:
                yield f"{'RGB'[number]}-{direction}", (*robots[:number], end, *robots[number + 1 :])


def is_goal(robots: Robots) -> bool:
    return robots[0] == TARGET


def show(robots: Robots) -> str:
    signs = {TARGET: "*"} | dict(zip(robots, "RGB", strict=False))
    rows = ([signs.get((row, column), ".") for column in range(SIZE)] for row in range(SIZE))
    return "\n".join(map("".join, rows))


puzzle = antipodes.Puzzle.from_rules(START, moves, is_goal, show=show, name="Ricochet Robots")

if __name__ == "__main__":
    result = antipodes.analyze(puzzle)
    print(result)
    print("The page is in", result.write())
