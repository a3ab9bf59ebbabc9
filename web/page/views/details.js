// A document's name, players, result and board.

/** @import { About, Reason, Setting, Winner } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { View } from "./dom.js" */

import { settingOf } from "../state/points.js";
import { lineTree } from "../state/tree.js";
import { describeResult, sideName } from "../state/words.js";
import { button, card, row, select, textField } from "./controls.js";
import { h } from "./dom.js";
import { openingOptions, settingFields } from "./game-form.js";

const MANNERS = [
  ["", "On the board"],
  ["resignation", "By resignation"],
  ["time", "On time"],
  ["forfeit", "By forfeit"],
];

/** @type {(app: App, about: About) => View} */
export function detailsCard(app, about) {
  const { study, attempt } = app;
  const { details, title, isKept } = study.document;
  const setting = settingOf(details);
  /** @type {(label: string, key: "title" | "black" | "white" | "event" | "date" | "remark", props?: {}) => View} */
  const text = (label, key, props) =>
    textField(label, details[key], (it) => study.describe({ [key]: it }, true), props);
  /** @type {(setting: Setting) => Promise<void>} */
  const begin = (next) => app.openTree(lineTree(next, [{}]), { isGlance: true });
  /** @type {(setting: Setting) => Promise<void>} */
  const change = async (next) => {
    await app.engine.ask("position", { tree: lineTree(next, [{}]) });
    if (next.game === setting.game && next.size === setting.size) {
      study.describe({ ...next, assumed: false, opening_rule: "" });
      return study.refresh();
    }
    await begin(next);
    if (isKept) app.tell("This is a new board. The one that you had is in Games.");
  };
  const results = [["", "None"], ...["black", "white", "draw"].map((it) => [it, describeResult(setting, it)])];
  const setResult = (/** @type {string} */ it) =>
    study.describe({ result: /** @type {Winner} */ (it) || null, manner: it && it !== "draw" ? details.manner : null });
  const openings = openingOptions(about, setting);
  const setOpening = (/** @type {string} */ it) => {
    study.describe({ opening_rule: it });
    attempt(study.goTo(study.node));
  };
  return card(
    "Details",
    text("Title", "title", { placeholder: title }),
    h(
      "div",
      { class: "fields" },
      text(sideName(setting, "black"), "black"),
      text(sideName(setting, "white"), "white"),
      select("Result", details.result ?? "", results, setResult),
      select("How", details.manner ?? "", MANNERS, (it) =>
        study.describe({ manner: /** @type {Reason} */ (it) || null }),
      ),
      text("Event", "event"),
      text("Date", "date"),
    ),
    text("Remark", "remark", { rows: 2 }),
    h(
      "div",
      { class: "fields" },
      settingFields(about, setting, (next) => attempt(change(next))),
      openings.length > 0 && select("Opening", details.opening_rule ?? "", [["", "Free"], ...openings], setOpening),
    ),
    row(button("New study", () => attempt(begin(setting)))),
  );
}
