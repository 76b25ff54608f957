// Lets the reader play the levels of a game, by dragging their pieces. Places are [column, row].
"use strict";
{
  /** `pieces` has the cells and the possible steps of each sprite. A goal has sprites with their places, and empty places. */
  const { side, floor, pieces, goals, goesFar } = JSON.parse(document.querySelector(".instances").dataset.game);
  const onFloor = new Set(floor.map(String));
  const spriteOf = (use) => Number(use.getAttribute("href").slice(2));
  const placeOf = (use) => [use.x.baseVal.value / side, use.y.baseVal.value / side];
  const plus = ([x, y], [right, down]) => [x + right, y + down];
  const covered = (use, place = placeOf(use)) => pieces[spriteOf(use)].cells.map((cell) => String(plus(place, cell)));
  const put = (use, [x, y]) => {
    use.setAttribute("x", x * side);
    use.setAttribute("y", y * side);
  };

  for (const figure of document.querySelectorAll(".instance")) {
    const board = figure.querySelector(".board");
    const uses = [...board.querySelectorAll("use")];
    /** The places of the pieces before the reader's first move, and the number of moves since. */
    let before = null;
    let played = 0;
    /** The piece that is being dragged. */
    let held = null;

    const pointerPlace = (event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
      return [Math.floor(x / side), Math.floor(y / side)];
    };
    const isSolved = () =>
      goals.some(
        (goal) =>
          goal.pieces.every(([sprite, place]) => uses.some((use) => spriteOf(use) === sprite && String(placeOf(use)) === String(place))) &&
          goal.empty.every((place) => uses.every((use) => !covered(use).includes(String(place)))),
      );
    /** Each place that the held piece can reach, with the number of steps to it, nearest first. */
    const reachable = (use) => {
      const taken = new Set(uses.filter((other) => other !== use).flatMap((other) => covered(other)));
      const found = new Map([[String(placeOf(use)), { place: placeOf(use), steps: 0 }]]);
      for (const { place, steps } of found.values()) {
        for (const next of pieces[spriteOf(use)].steps.map((step) => plus(place, step))) {
          const fits = covered(use, next).every((cell) => onFloor.has(cell) && !taken.has(cell));
          if (fits && !found.has(String(next))) found.set(String(next), { place: next, steps: steps + 1 });
        }
      }
      return [...found.values()];
    };

    board.classList.add("playable");
    board.addEventListener("pointerdown", (event) => {
      const grip = pointerPlace(event);
      const use = uses.find((own) => covered(own).includes(String(grip)));
      if (!use) return;
      before ??= uses.map(placeOf);
      held = { use, grip, from: placeOf(use), choices: reachable(use), steps: 0 };
    });
    addEventListener("pointermove", (event) => {
      if (!held) return;
      const [x, y] = plus(held.from, plus(pointerPlace(event), held.grip.map((own) => -own)));
      const miss = ({ place }) => Math.hypot(place[0] - x, place[1] - y);
      const nearest = held.choices.reduce((best, own) => (miss(own) < miss(best) ? own : best));
      put(held.use, nearest.place);
      held.steps = nearest.steps;
    });
    const drop = () => {
      if (!held) return;
      played += goesFar ? Math.sign(held.steps) : held.steps;
      held = null;
      if (played > 0) figure.querySelector("output").textContent = `${isSolved() ? "you solved it in" : "you have played"} ${played}`;
    };
    addEventListener("pointerup", drop);
    addEventListener("pointercancel", drop);
    // The buttons go on from the solution's own position.
    figure.addEventListener("stepping", () => {
      before?.forEach((place, piece) => put(uses[piece], place));
      [before, played] = [null, 0];
    });
  }
}
