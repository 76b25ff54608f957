// Steps through solutions. Each move lists the cells that it changes, as [cell, sprite, x, y].
"use strict";
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };

for (const figure of document.querySelectorAll(".instance")) {
  const steps = JSON.parse(figure.dataset.steps);
  const cells = figure.querySelectorAll("use");
  const moves = figure.querySelectorAll(".moves span");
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

  /** @param {"first" | "back" | "next" | "last"} action */
  const act = (action) => {
    const wanted = { first: 0, back: undo.length - 1, next: undo.length + 1, last: steps.length }[action];
    while (undo.length < Math.min(wanted, steps.length)) undo.push(apply(steps[undo.length]));
    while (undo.length > Math.max(wanted, 0)) apply(undo.pop());
    moves.forEach((move, index) => (move.className = index < undo.length ? "played" : index === undo.length ? "next" : ""));
    figure.querySelector("output").textContent = undo.length === steps.length ? figure.dataset.end : undo.length + " of " + steps.length;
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
  act(figure.dataset.end === "solved" ? "first" : "last");
}
document.querySelector("span.controls").hidden = false;
