// The board and the status of a puzzle, or of a second try at a move.

/** @import { App } from "../state/app.js" */
/** @import { Exercise } from "../state/exercise.js" */
/** @import { Content, View } from "./dom.js" */

import { board } from "./board.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

/** @type {(app: App, exercise: Exercise) => Content} */
export function exerciseBoard(app, exercise) {
  const { position, hint, awaitsMove, tried, state } = exercise;
  if (!position) return null;
  const choose = awaitsMove && ((/** @type {string} */ point) => exercise.attempt(point));
  const flags = tried
    ? { [tried]: /** @type {"wrong" | "undecided"} */ (state === "wrong" ? state : "undecided") }
    : {};
  return board(app, { position, advised: hint ? [hint] : [], flags }, { choose, ghost: position.to_move });
}

/** @type {(exercise: Exercise) => View} */
export function exerciseStatus({ terms, state, reason, isLooking }) {
  const words = {
    open: "Your move.",
    judging: "Pentad is checking…",
    refused: `${reason}.`,
    right: `${reason}.`,
    wrong: `${reason}. Try again.`,
    undecided: `${reason}. ${isLooking ? "It goes on looking, and you" : "You"} may try another move.`,
    solved: `${reason}!`,
  };
  return h(
    "div",
    { role: "status" },
    h("p", { class: "headline" }, terms.task),
    h("p", { class: `outcome ${state}` }, words[state]),
  );
}

/** @type {(app: App, exercise: Exercise) => View} */
export const hintButton = (app, exercise) =>
  button("Hint", () => app.attempt(exercise.showHint()), { off: !exercise.awaitsMove });
