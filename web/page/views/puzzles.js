// Solving puzzles.

/** @import { App } from "../state/app.js" */
/** @import { Screen } from "./page.js" */

import { describeSetting } from "../state/words.js";
import { aside, button, card, row, select } from "./controls.js";
import { h } from "./dom.js";
import { exerciseBoard, exerciseStatus, hintButton } from "./exercise.js";

const SOURCES = [
  ["starter", "The starter set"],
  ["own", "My games"],
];
const DIFFICULTIES = ["Any", "Easy", "Moderate", "Hard", "Very hard", "Master"].map((it, at) => [String(at), it]);

/** @type {(app: App) => Screen} */
export function puzzlesScreen(app) {
  const { puzzles, attempt } = app;
  const { exercise, list, index, progress } = puzzles;
  const current =
    exercise &&
    card(
      `Puzzle ${index + 1} of ${list.length} · ${describeSetting(exercise.tree)}`,
      exerciseStatus(exercise),
      row(
        button("Next puzzle", () => attempt(puzzles.open(index + 1)), {
          class: exercise.state === "solved" && "primary",
        }),
        hintButton(app, exercise),
        button("Restart", () => attempt(puzzles.open(index))),
        button("Analyse", () => attempt(app.openTree(exercise.tree)), { "aria-label": "Analyse this puzzle" }),
      ),
    );
  // One card for every puzzle, so that its buttons keep the focus.
  if (current) current.props.key = "puzzle";
  const tiles = list.map((puzzle, at) => {
    const isSolved = puzzles.isSolved(puzzle);
    const props = {
      class: isSolved && "solved",
      "aria-current": at === index && "true",
      tabindex: at === index ? 0 : -1,
    };
    return button(at + 1, () => attempt(puzzles.open(at)), {
      ...props,
      "aria-label": `Puzzle ${at + 1}${isSolved ? ", solved" : ""}`,
    });
  });
  const choice = card(
    "Puzzles",
    h(
      "div",
      { class: "fields" },
      select("From", puzzles.source, SOURCES, (it) =>
        attempt(puzzles.choose({ source: it === "own" ? it : "starter" })),
      ),
      select("Difficulty", String(puzzles.difficulty), DIFFICULTIES, (it) =>
        attempt(puzzles.choose({ difficulty: Number(it) })),
      ),
    ),
    aside(
      list.length > 0
        ? `${list.filter(puzzles.isSolved).length} of ${list.length} are solved.`
        : "There are none here yet.",
    ),
    h("div", { class: "tiles" }, tiles),
    row(button("Find puzzles in my games", () => attempt(puzzles.findInOwnGames()), { off: progress })),
    h("div", { role: "status" }, progress && aside(progress)),
  );
  const { position, tree } = exercise ?? {};
  return {
    board: exercise && exerciseBoard(app, exercise),
    panel: [current, choice],
    shared: position && tree && { tree, line: tree, position, title: "puzzle" },
  };
}
