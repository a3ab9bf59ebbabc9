// Solving puzzles.

/** @import { App } from "../state/app.js" */
/** @import { Screen } from "./page.js" */

import { describeSetting } from "../state/words.js";
import { aside, button, card, row, select, slots } from "./controls.js";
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
  const { position, tree } = exercise ?? {};
  // The buttons come first, since the words below them change in length.
  const current =
    exercise &&
    tree &&
    card(
      `Puzzle ${index + 1} of ${list.length} · ${describeSetting(tree)}`,
      slots(
        button("Next", () => attempt(puzzles.open(index + 1)), {
          class: exercise.state === "solved" && "primary",
          "aria-label": "Next puzzle",
        }),
        hintButton(app, exercise),
        button("Restart", () => attempt(puzzles.open(index))),
        button("Analyse", () => attempt(app.openTree(tree, { isGlance: true })), {
          "aria-label": "Analyse this puzzle",
        }),
      ),
      exerciseStatus(exercise),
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
    const open = async () => {
      await puzzles.open(at);
      // On a phone, the task is out of sight by now.
      document.querySelector(".panel")?.scrollTo(0, 0);
    };
    return button(at + 1, () => attempt(open()), {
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
  return {
    board: exercise && exerciseBoard(app, exercise),
    panel: [current, choice],
    shared: position && tree && { tree, line: tree, position, title: "puzzle" },
  };
}
