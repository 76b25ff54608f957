// Loads each of PAGES in a frame as narrow as a small phone, and reports the checks that fail.
const frames = {};
for (const [name, page] of Object.entries(PAGES)) {
  frames[name] = Object.assign(document.createElement("iframe"), { srcdoc: page, width: 320, height: 600 });
  document.body.append(frames[name]);
}

let checks = 0;
const failed = [];
const check = (name, got, wanted = true) => {
  checks++;
  if (got !== wanted) failed.push(`${name}: ${got}`);
};
const find = (name, selector) => frames[name].contentDocument.querySelector(selector);
const all = (name, selector) => [...frames[name].contentDocument.querySelectorAll(selector)];
const text = (name, selector = "main") => find(name, selector).innerText;
const style = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
const press = (name, key) => find(name, ".instance").dispatchEvent(new KeyboardEvent("keydown", { key }));
const next = (name, times) => [...Array(times)].forEach(() => find(name, "[data-action=next]").click());
const sprites = (name, picture) =>
  all(name, `.instance:first-child ${picture} use`).map((use) => ["href", "x", "y"].map((key) => use.getAttribute(key))).join(" ");
const luminance = (colour) => {
  const linear = colour.match(/\d+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
};

/** Drags a piece of the first level, whose cells are 40 units wide. */
function drag(name, use, right, down) {
  const board = find(name, ".board");
  const send = (type, x, y) => {
    const point = new DOMPoint(x + 20, y + 20).matrixTransform(board.getScreenCTM());
    board.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: point.x, clientY: point.y }));
  };
  const [x, y] = [use.x.baseVal.value, use.y.baseVal.value];
  send("pointerdown", x, y);
  send("pointermove", x + 40 * right, y + 40 * down);
  send("pointerup", 0, 0);
}

function checkPages() {
  for (const name of Object.keys(PAGES)) {
    const boxes = all(name, "html, .wide-table");
    check(`${name} fits a phone`, boxes.every((box) => box.scrollWidth <= box.clientWidth));
    if (name !== "index") check(`${name} has links`, all(name, "[href='../index.html'], [href='./distribution.csv']").length, 2);
  }
  check("the index links to its files", all("index", "[href='./overview.csv']").length, 1);
  check("an unsolvable board", text("index").includes("This puzzle cannot be solved."));
  frames.index.width = 1024;
  check("the index fits a small screen", find("index", ".wide-table").scrollWidth <= find("index", ".wide-table").clientWidth);
  check("a long name takes one line", all("index", ".name a").every((link) => link.offsetHeight < 30));

  const start = sprites("magic-well", ".board");
  next("magic-well", 16);
  check("the well is still closed", sprites("magic-well", ".board") !== sprites("magic-well", ".end"));
  press("magic-well", "ArrowRight");
  check("the well ends at its goal", sprites("magic-well", ".board"), sprites("magic-well", ".end"));
  check("the last step keeps the count", text("magic-well", "output"), "solved in 17 moves");
  press("magic-well", "Home");
  check("the well goes back", sprites("magic-well", ".board"), start);
  press("lock", "End");
  check("a pair ends at its target", ...all("lock", ".instance:first-child code").map((code) => code.textContent));
  check("a way from the start shows the start", text("magic-squares", ".other-end").startsWith("Start"));

  next("klotski", 70);
  const [list, move] = [".moves", ".moves .next"].map((own) => find("klotski", own).getBoundingClientRect());
  check("the next move is in sight", list.top <= move.top && move.bottom <= list.bottom);
  check("the goal has only the large block", all("klotski", ".instance:first-child .end use").length, 1);
  check("the goal in words", text("klotski").includes("block B covers b4 c4 b5 c5"));
  check("no long list of moves", text("klotski", ".terms").length < 500);
  check("the orange bar has a legend", text("klotski").includes("orange bar"));
  check("no jargon of cubes", text("sliding-2x3").includes("quarter"), false);
  const cars = Object.keys(PAGES).find((name) => name.startsWith("rush-hour-GBB"));
  check("an exit, and names for rows and columns", all(cars, ".instance:first-child .board :is(.exit, text)").length, 13);

  check("a level's title", text("levels", "h1").startsWith("Sokoban: "));
  const before = text("levels", ".instance code");
  press("levels", "End");
  check("the state's text follows", text("levels", ".instance code") !== before);
  check("moves and pushes", /^solved: move (\d+) of \1, (\d+) of \2 pushes$/.test(text("levels", "output")));
  const [target, floor] = [".target", ".floor"].map((own) => style(find("levels", own)));
  const ratio = luminance(target.fill) / luminance(floor.fill);
  check("targets stand out", target.fillOpacity === "1" && Math.max(ratio, 1 / ratio) >= 3);

  const pegs = "peg-solitaire-triangle";
  const names = all(pegs, ".instance:first-child .board use:last-of-type ~ text").map((own) => own.textContent);
  check("the holes' names lie over the pegs", names.length, 15);
  check("the notation's example is on the board", text(pegs).match(/in hole (\w+) to hole (\w+)/).slice(1).every((own) => names.includes(own)));
  check("no card looks selected at first", style(find(pegs, ".instance")).outlineStyle, "none");

  const game = "rush-hour-all-size-4";
  const level = sprites(game, ".board");
  const carNamed = (letter) => all(game, ".instance:first-child .board use").find((use) => find(game, use.getAttribute("href")).textContent === letter);
  drag(game, carNamed("A"), 0, 2);
  check("a car keeps to its row", sprites(game, ".board"), level);
  for (const { textContent: name } of all(game, ".instance:first-child .moves span")) {
    drag(game, carNamed(name[0]), Number(name.slice(1)), Number(name.slice(1)));
  }
  check("a reader can play a level", text(game, "output"), "you solved it in 7");
  press(game, "Home");
  check("the buttons restore a level", sprites(game, ".board"), level);
}

addEventListener("load", () => {
  try {
    checkPages();
  } catch (error) {
    failed.push(`${error} at ${error.stack}`);
  }
  document.title = ["VERDICT", `${checks} checks, failed: ${failed.join("; ") || "none"}`, "END"].join(" ");
  window.dump?.(document.title + "\n");
  // The dump of a page should have the verdict only once.
  document.body.replaceChildren();
});
