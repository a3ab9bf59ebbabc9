// A study's moves. Only the line through the current node is listed, with the variations that leave it, so that
// the size of the tree does not matter.

/** @import { App } from "../state/app.js" */
/** @import { Node } from "../state/tree.js" */
/** @import { Content, View } from "./dom.js" */

import { moveName, opposite } from "../state/points.js";
import { endOf, pathTo } from "../state/tree.js";
import { sentence, sideName } from "../state/words.js";
import { button, iconButton, stepper } from "./controls.js";
import { h } from "./dom.js";

/** Of a fork that is not at the current move, this many variations are listed. */
const FEW_VARIATIONS = 4;
const PLIES_OF_A_VARIATION = 4;

/** @type {Node | null} */
let scrolledTo = null;

/** @type {(app: App, node: Node) => string} */
export const nameOf = ({ study: { document } }, { fields: { side, point } }) => {
  return point ? moveName(document.details, point) : side ? "pass" : "diagram";
};

/** @type {(app: App, node: Node, number: number) => Content} */
function variations(app, node, number) {
  const { study, attempt } = app;
  const others = node.parent?.children.filter((other) => other !== node) ?? [];
  const shown = node === study.node || node.parent === study.node ? others : others.slice(0, FEW_VARIATIONS);
  const links = shown.map((other) => {
    const names = [];
    for (let next = /** @type {Node | undefined} */ (other); next; next = next.children[0]) {
      if (names.push(nameOf(app, next)) === PLIES_OF_A_VARIATION) break;
    }
    return button([h("small", {}, `${number}.`), names.join(" ")], () => attempt(study.goTo(other)), { class: "move" });
  });
  const more = others.length - shown.length;
  return others.length > 0 && h("div", { class: "variations" }, links, more > 0 && h("small", {}, `and ${more} more`));
}

/** @type {(app: App, signs?: Map<Node | undefined, string>) => View} */
export function moveList(app, signs = new Map()) {
  const { study, attempt } = app;
  let number = 0;
  const moves = pathTo(endOf(study.node))
    .slice(1)
    .flatMap((node) => {
      const { side, comment } = node.fields;
      number = side ? number + 1 : 0;
      const label = [side && h("small", {}, `${number}.`), nameOf(app, node), signs.get(node)];
      const props = {
        class: `move${comment ? " commented" : ""}${signs.has(node) ? " bad" : ""}`,
        "aria-current": node === study.node && "step",
      };
      return [button(label, () => attempt(study.goTo(node)), props), [variations(app, node, number)].flat(2)];
    });
  // The list scrolls, and the page does not.
  const drawn = (/** @type {HTMLElement} */ list) => {
    if (scrolledTo === study.node) return;
    scrolledTo = study.node;
    const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  };
  const empty = h("p", { class: "aside" }, "Click the board to make moves, or open a file.");
  return h("div", { class: "moves", role: "group", "aria-label": "Moves", drawn }, moves.length > 0 ? moves : empty);
}

/** @type {(app: App) => View} */
export function studyStepper({ study, attempt }) {
  const { node, document } = study;
  /** @type {(to: Node | null | undefined) => () => void} */
  const go = (to) => () => attempt(study.goTo(to));
  return stepper(
    iconButton("first", "First move", go(document.root), { off: !node.parent }),
    iconButton("back", "Previous move", go(node.parent), { off: !node.parent }),
    iconButton("forward", "Next move", go(node.children[0]), { off: !node.children[0] }),
    iconButton("last", "Last move", go(endOf(node)), { off: !node.children[0] }),
    iconButton("undo", "Undo the edit", () => attempt(study.revert("undo")), { off: !document.canUndo }),
    iconButton("redo", "Redo the edit", () => attempt(study.revert("redo")), { off: !document.canRedo }),
  );
}

/**
 * Where the study stands, for a screen reader.
 * @type {(app: App) => View}
 */
export function whereabouts(app) {
  const { node, fault, position } = app.study;
  const { label } = node.fields.evaluation ?? {};
  // A verdict is for the side that has just moved.
  const winner = position && (label === "l" ? position.to_move : label === "w" && opposite(position.to_move));
  const verdict = position && winner ? `The record says that ${sideName(position, winner)} wins from here.` : "";
  const summary = fault || position?.summary;
  return h(
    "div",
    { role: "status", class: "whereabouts" },
    h("span", { class: "unseen" }, node.parent ? `${node.fields.side ?? ""} ${nameOf(app, node)}` : "The start"),
    h("p", { class: fault ? "warning" : "aside" }, summary ? sentence(summary) : verdict),
  );
}
