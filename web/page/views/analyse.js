// Analysing a study.

/** @import { About, Line, Position } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Scene } from "./drawing.js" */
/** @import { Screen } from "./page.js" */

import { pointsOfLine } from "../state/points.js";
import { movesToEnd } from "../state/words.js";
import { board } from "./board.js";
import { chanceBar, engineCard } from "./candidates.js";
import { button, card, field, row, textOf } from "./controls.js";
import { h } from "./dom.js";
import { editorCard, studyCard, toolControls } from "./editor.js";
import { explorerCard } from "./explorer.js";
import { moveList, stepper, whereabouts } from "./moves.js";

/** @type {(line: Line) => string} */
function caption({ score: { proven, win_chance } }) {
  return proven
    ? `${proven > 0 ? "W" : "L"}${movesToEnd(proven) ?? ""}`
    : `${Math.min(Math.round(win_chance * 100), 99)}%`;
}

/**
 * The study's own part of the picture.
 * @type {(app: App, position: Position) => Scene}
 */
export function studyScene({ study, analysis, preferences }, position) {
  const { fields, children } = study.node;
  return {
    position,
    showsNumbers: preferences.now.showsNumbers,
    marks: fields.marks,
    labels: fields.labels,
    branches: children.length > 1 ? [...new Set(children.flatMap((child) => child.fields.point ?? []))] : [],
    preview: pointsOfLine(position, analysis.preview ?? []),
  };
}

/** @type {(app: App, position: Position) => Screen["shared"]} */
export const sharedStudy = ({ study }, position) => ({
  get tree() {
    return study.tree;
  },
  line: study.lineTo(),
  position,
  title: study.title,
});

/** @type {(app: App, about: About, isStatic: boolean) => Screen} */
export function analyseScreen(app, about, isStatic) {
  const { study, analysis, attempt } = app;
  const { position, node } = study;
  if (!position) return { panel: studyCard(app, about) };
  /** @type {(move: string) => string} */
  const pointOf = (move) => pointsOfLine(position, [move]).join();
  const lines = analysis.found?.lines ?? [];
  const defences = analysis.solving?.verdict?.defences ?? [];
  const candidates = (defences.length > 0 ? [] : lines).flatMap((line, index) =>
    [...line.moves.slice(0, 1), ...line.mirrors].map((move) => ({
      point: pointOf(move),
      text: caption(line),
      isBest: index === 0,
    })),
  );
  const hover = (/** @type {string | null} */ point) => {
    analysis.preview = lines.find(({ moves }) => pointOf(moves[0] ?? "") === point)?.moves ?? null;
  };
  const scene = { ...studyScene(app, position), candidates, advised: defences.map(pointOf) };

  const oninput = (/** @type {Event} */ event) => study.comment(textOf(event));
  const moves = card(
    "Moves",
    moveList(app),
    whereabouts(app),
    field("Comment", h("textarea", { rows: 2, value: node.fields.comment ?? "", oninput })),
    row(
      button("Make main line", () => study.promote(), { off: study.path.every((child) => child === 0) }),
      button("Delete from here", () => attempt(study.prune()), { off: !node.parent }),
    ),
  );
  return {
    board: [chanceBar(app, position), board(app, scene, { ...toolControls(app, position), hover }), stepper(app)],
    panel: [
      engineCard(app, position),
      moves,
      about.database && explorerCard(app),
      editorCard(app, position),
      studyCard(app, about),
      !about.database && !isStatic && explorerCard(app),
    ],
    shared: sharedStudy(app, position),
  };
}
