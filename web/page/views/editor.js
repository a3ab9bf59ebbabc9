// The tools that edit a study: stones, marks, the side to move, and the whole tree.

/** @import { Position, Side } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Controls } from "./board.js" */
/** @import { Icon } from "./controls.js" */
/** @import { Content, View } from "./dom.js" */

import { mirrored, moveName, rotated } from "../state/points.js";
import { pathTo } from "../state/tree.js";
import { capital, sideName } from "../state/words.js";
import { button, card, disc, icon, row, select, slots, toggle } from "./controls.js";
import { h } from "./dom.js";
import { nameOf } from "./moves.js";

/** @type {Icon[]} */
const MARKS = ["triangle", "square", "circle", "cross", "letter"];
/** @type {Side[]} */
const SIDES = ["black", "white"];

/** @type {(app: App, position: Position) => Controls} */
export function toolControls({ study, analysis }, position) {
  const { tool } = study;
  const side = SIDES.find((it) => it === tool);
  if (tool === "move") return { choose: (point) => study.play([moveName(position, point)]), ghost: position.to_move };
  if (tool === "exclude") return { choose: (point) => analysis.exclude(point) };
  if (!side && tool !== "erase") return { choose: (point) => study.mark(point, tool), isExact: true };
  /** @type {(point: string) => Promise<void>} */
  const choose = (point) =>
    study.setUp(({ stones }) => {
      const isThere = stones.some((stone) => stone.point === point && stone.side === side);
      return { [point]: side && !isThere ? side : "empty" };
    });
  return { choose, ghost: side, isExact: !side };
}

/** @type {(app: App, position: Position) => View} */
export function tools({ study, changed }, position) {
  /** @type {(name: string, label: string, face: Content) => View} */
  const tool = (name, label, face) => {
    const pick = () => {
      study.tool = name;
      changed();
    };
    return button(face, pick, { "aria-pressed": String(study.tool === name), "aria-label": label, title: label });
  };
  return h(
    "div",
    { class: "tools", role: "group", "aria-label": "What a click on the board does" },
    tool("move", "Move", "Move"),
    tool("exclude", "Exclude a move from the analysis", icon("exclude")),
    SIDES.map((side) => tool(side, `Set up ${sideName(position, side)}`, disc(side))),
    tool("erase", "Erase a stone", icon("erase")),
    MARKS.map((mark) => tool(mark, `${capital(mark)} mark`, icon(mark))),
  );
}

/** @type {(app: App) => Content} */
function binnedVariations(app) {
  const { study, attempt } = app;
  const entries = study.document.bin.map((node) => {
    const name = `${pathTo(node).filter(({ fields }) => fields.side).length}. ${nameOf(app, node)}`;
    return button(name, () => attempt(study.restore(node)), { key: node.id, "aria-label": `Restore ${name}` });
  });
  return entries.length > 0 && row(h("small", {}, "Restore from the bin:"), entries);
}

/** @type {(app: App, position: Position) => View} */
export function editorCard(app, position) {
  const { study, preferences, attempt } = app;
  const sides = SIDES.map((side) => [side, sideName(position, side)]);
  const showNumbers = (/** @type {boolean} */ showsNumbers) => {
    preferences.update(() => ({ showsNumbers }));
    app.changed();
  };
  /** @type {(next: (symmetry?: number) => number) => () => void} */
  const turn = (next) => () => {
    study.turn(next);
    attempt(study.refresh());
  };
  return card(
    "Edit",
    row(
      select("To move", position.to_move, sides, (side) =>
        attempt(study.setUp(() => ({}), /** @type {Side} */ (side))),
      ),
      toggle("Number the stones", preferences.now.showsNumbers, showNumbers),
    ),
    slots(
      position.game !== "connect4" && button("Rotate", turn(rotated)),
      button("Mirror", turn(mirrored)),
      button("Play from here", () => attempt(app.playFromHere()), { off: !app.analysis.canSearch }),
    ),
    binnedVariations(app),
  );
}
