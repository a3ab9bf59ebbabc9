// Analysing a study.

/** @import { About, Line, Position } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { View } from "./dom.js" */
/** @import { Scene } from "./drawing.js" */
/** @import { Screen } from "./page.js" */

import { pointsOfLine } from "../state/points.js";
import { lineTo, lineTree, pathTo } from "../state/tree.js";
import { movesToEnd } from "../state/words.js";
import { board } from "./board.js";
import { chanceBar, engineCard, openingCard } from "./candidates.js";
import { button, card, slots, textField } from "./controls.js";
import { detailsCard } from "./details.js";
import { h } from "./dom.js";
import { editorCard, toolControls, tools } from "./editor.js";
import { explorerCard } from "./explorer.js";
import { moveList, studyStepper, whereabouts } from "./moves.js";
import { proofCard, proofScene } from "./proof.js";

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
export function sharedStudy({ study: { document, node } }, position) {
  const [{ marks, labels }, line] = [node.fields, lineTree(position, lineTo(position))];
  // Only the end of the game has its result.
  const details =
    node === document.mainLine.at(-1) ? document.details : { ...document.details, result: null, manner: null };
  return {
    get tree() {
      return document.tree;
    },
    line: { ...details, nodes: line.nodes.with(-1, { ...line.nodes.at(-1), marks, labels }) },
    position,
    title: document.title,
  };
}

/** @type {(app: App) => View} */
export function heading({ study: { document } }) {
  const { title, summary } = document.label;
  return h("p", { class: "subject" }, h("strong", {}, title), " ", h("small", {}, summary));
}

/** @type {(app: App, about: About, isStatic: boolean) => Screen} */
export function analyseScreen(app, about, isStatic) {
  const { study, analysis } = app;
  const { position, node } = study;
  if (!position) return { panel: detailsCard(app, about) };
  /** @type {(move: string) => string} */
  const pointOf = (move) => pointsOfLine(position, [move]).join();
  const lines = analysis.found?.lines ?? [];
  const defences = analysis.solving?.verdict?.defences ?? [];
  const offers = analysis.advice?.fifths.map(({ move }) => move) ?? [];
  const candidates = (defences.length + offers.length > 0 ? [] : lines).flatMap((line, index) =>
    [...line.moves.slice(0, 1), ...line.mirrors].map((move) => ({
      point: pointOf(move),
      text: caption(line),
      isBest: index === 0,
    })),
  );
  const hover = (/** @type {string | null} */ point) => {
    analysis.preview = lines.find(({ moves }) => pointOf(moves[0] ?? "") === point)?.moves ?? null;
  };
  const flags = Object.fromEntries(
    Array.from(analysis.excluded, (point) => [point, /** @type {const} */ ("excluded")]),
  );
  const advice = proofScene(app) ?? { candidates, offers, flags, advised: defences.map(pointOf) };

  const isMain = pathTo(node).every((it) => !it.parent || it.parent.children[0] === it);
  const moves = card(
    "Moves",
    moveList(app),
    whereabouts(app),
    textField("Comment", node.fields.comment, (text) => study.comment(text), { rows: 2 }),
    slots(
      button("Make main line", () => study.promote(), { off: isMain }),
      button("Delete from here", () => study.prune(), { off: !node.parent }),
    ),
  );
  const controls = { ...toolControls(app, position), hover };
  // The cards whose height changes come after those that are clicked most.
  return {
    board: [
      chanceBar(app, position),
      [board(app, { ...studyScene(app, position), ...advice }, controls)].flat(2),
      studyStepper(app),
    ],
    panel: [
      tools(app, position),
      heading(app),
      engineCard(app, position),
      moves,
      openingCard(app, position),
      about.database && explorerCard(app),
      position.game === "gomoku" && proofCard(app, position),
      editorCard(app, position),
      detailsCard(app, about),
      !about.database && !isStatic && explorerCard(app),
    ],
    shared: sharedStudy(app, position),
  };
}
