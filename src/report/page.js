// Steps through solutions. Each move lists the cells that it changes, as [cell, sprite, x, y].
"use strict";
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };

for (const figure of document.querySelectorAll(".instance")) {
  const { end, distance } = figure.dataset;
  const steps = JSON.parse(figure.dataset.steps);
  /** The state's text and the cost so far, before the first move and after each. Either may be empty. */
  const states = JSON.parse(figure.dataset.states);
  const costs = JSON.parse(figure.dataset.costs);
  const cells = figure.querySelectorAll(".board use");
  const list = figure.querySelector(".moves");
  const moves = list.querySelectorAll("span");
  /** For each move that has been played, the changes that undo it. */
  const undo = [];

  /** @param {number[][]} changes @returns {number[][]} the changes that undo them */
  const apply = (changes) =>
    changes.map(([cell, sprite, x, y]) => {
      const use = cells[cell];
      const before = [cell, Number(use.getAttribute("href").slice(2)), use.x.baseVal.value, use.y.baseVal.value];
      use.setAttribute("href", "#s" + sprite);
      use.setAttribute("x", x);
      use.setAttribute("y", y);
      return before;
    });

  /** @param {number} played @returns {string} */
  const status = (played) => {
    if (costs.length === 0) return played < steps.length ? `${played} of ${distance}` : `${end} in ${distance}`;
    const counts = `move ${played} of ${steps.length}, ${costs[played]} of ${distance}`;
    return played < steps.length ? counts : `${end}: ${counts}`;
  };

  /** @param {"first" | "back" | "next" | "last"} action */
  const act = (action) => {
    figure.dispatchEvent(new Event("stepping"));
    const wanted = { first: 0, back: undo.length - 1, next: undo.length + 1, last: steps.length }[action];
    while (undo.length < Math.min(wanted, steps.length)) undo.push(apply(steps[undo.length]));
    while (undo.length > Math.max(wanted, 0)) apply(undo.pop());
    const played = undo.length;
    moves.forEach((move, index) => (move.className = index < played ? "played" : index === played ? "next" : ""));
    if (moves.length > 0) list.scrollTop = moves[Math.min(played, moves.length - 1)].offsetTop - list.clientHeight / 2;
    if (states.length > 0) figure.querySelector("code").textContent = states[played];
    figure.querySelector("output").textContent = status(played);
  };

  figure.addEventListener("click", (event) => event.target.dataset.action && act(event.target.dataset.action));
  figure.addEventListener("keydown", (event) => {
    if (KEYS[event.key] && !event.altKey && !event.metaKey) {
      event.preventDefault();
      act(KEYS[event.key]);
    }
  });
  figure.querySelector(".controls").hidden = steps.length === 0;
  // A way from the start is shown where it ends.
  act(end === "solved" ? "first" : "last");
}
document.querySelector("span.controls").hidden = false;
