// The tools that edit a study: stones, marks, the side to move, and the whole tree.

/** @import { About, Position, Side } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Controls } from "./board.js" */
/** @import { Icon } from "./controls.js" */
/** @import { Content, View } from "./dom.js" */

import { mirroring, rotation, settingOf } from "../state/points.js";
import { lineTree } from "../state/tree.js";
import { capital, sideName } from "../state/words.js";
import { button, card, disc, field, icon, row, select, textOf, toggle } from "./controls.js";
import { h } from "./dom.js";
import { settingFields } from "./game-form.js";

/** @type {Icon[]} */
const MARKS = ["triangle", "square", "circle", "cross", "letter"];
/** @type {Side[]} */
const SIDES = ["black", "white"];

/** What a click on the board does: `move`, a side's name, `erase`, or a mark's. */
let tool = "move";

/** @type {(app: App, position: Position) => Controls} */
export function toolControls({ study }, position) {
  const side = SIDES.find((it) => it === tool);
  if (tool === "move") return { choose: (point) => study.play([point]), ghost: position.to_move };
  if (!side && tool !== "erase") return { choose: async (point) => study.mark(point, tool), isExact: true };
  /** @type {(point: string) => Promise<void>} */
  const choose = (point) => {
    const isThere = position.stones.some((stone) => stone.point === point && stone.side === side);
    return study.setUp({ [point]: side && !isThere ? side : "empty" });
  };
  return { choose, ghost: side, isExact: !side };
}

/** @type {(app: App, position: Position) => View} */
export function editorCard(app, position) {
  const { study, preferences, attempt } = app;
  /** @type {(name: string, label: string, face: Content) => View} */
  const toolButton = (name, label, face) => {
    const pick = () => {
      tool = name;
      app.changed();
    };
    return button(face, pick, { "aria-pressed": String(tool === name), "aria-label": label, title: label });
  };
  const sides = SIDES.map((side) => [side, sideName(position, side)]);
  const showNumbers = (/** @type {boolean} */ showsNumbers) => {
    preferences.update(() => ({ showsNumbers }));
    app.changed();
  };
  return card(
    "Edit",
    h(
      "div",
      { class: "tools", role: "group", "aria-label": "What a click on the board does" },
      toolButton("move", "Move", "Move"),
      SIDES.map((side) => toolButton(side, `Set up ${sideName(position, side)}`, disc(side))),
      toolButton("erase", "Erase a stone", icon("erase")),
      MARKS.map((mark) => toolButton(mark, `${capital(mark)} mark`, icon(mark))),
    ),
    row(
      select("To move", position.to_move, sides, (side) => attempt(study.setUp({}, /** @type {Side} */ (side)))),
      toggle("Number the stones", preferences.now.showsNumbers, showNumbers),
    ),
    row(
      position.game !== "connect4" && button("Rotate", () => attempt(study.transform(rotation(position)))),
      button("Mirror", () => attempt(study.transform(mirroring(position)))),
      button("Play from here", () => attempt(app.playFromHere()), { off: !app.analysis.canSearch }),
    ),
  );
}

/** @type {(app: App, about: About) => View} */
export function studyCard(app, about) {
  const { study, attempt } = app;
  const setting = settingOf(study.details);
  const retitle = (/** @type {Event} */ event) => study.describe({ title: textOf(event) });
  /** @type {(next: typeof setting) => Promise<void>} */
  const change = async (next) => {
    const tree = lineTree(next, [{}]);
    await app.engine.ask("position", { tree });
    if (next.game !== setting.game || next.size !== setting.size) {
      if (study.autosave.isSaved) app.tell("This is a new board. The study that you had is in Games.");
      return app.openTree(tree);
    }
    study.describe({ ...next, assumed: false, opening_rule: "" });
    return study.goTo(study.node);
  };
  const title = h("input", { value: study.details.title ?? "", placeholder: study.title, onchange: retitle });
  return card(
    "Study",
    field("Title", title),
    h(
      "div",
      { class: "fields" },
      settingFields(about, setting, (next) => attempt(change(next))),
    ),
    row(button("New study", () => attempt(app.openTree(lineTree(setting, [{}]))))),
  );
}
