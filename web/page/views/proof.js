// Asking for a proof, watching its defences close, and using the result.

/** @import { Position, Side } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Proof } from "../state/proof.js" */
/** @import { View } from "./dom.js" */
/** @import { Scene } from "./drawing.js" */

import { blobOf, download } from "../state/files.js";
import { fileName } from "../state/library.js";
import { compactly, counted, sentence, sideName } from "../state/words.js";
import { aside, button, card, slots } from "./controls.js";
import { h } from "./dom.js";

/** @type {Side[]} */
const SIDES = ["black", "white"];
const LIMITS = new Map([
  ["time", "The search ran for an hour."],
  ["memory", "The search has filled its memory. The command pentad prove can go further."],
]);

/**
 * The defences of the search, if it is of the position on the board.
 * @type {(app: App) => Pick<Scene, "flags" | "preview"> | null}
 */
export function proofScene({ proof, study }) {
  if (!proof?.found || !proof.isOf(study)) return null;
  const { after, lost, open, holding } = proof.found;
  const flagged = [...lost.map((it) => [it, "lost"]), ...open.map((it) => [it, "open"])];
  if (holding) flagged.push([holding, "holds"]);
  return flagged.length > 0 ? { preview: after, flags: Object.fromEntries(flagged) } : null;
}

/** @type {(proof: Proof) => string[]} */
function report({ found, isRunning, line, side }) {
  const winner = sideName(line, side);
  if (!found) return [isRunning ? "Searching…" : "The search was stopped."];
  const { result, after, lost, open, holding, nodes, limit, warnings = [] } = found;
  if (result === "proved") return [`Proved and verified: ${winner} wins.`, warnings.map(sentence).join(" ")];
  const where = after.length > 0 ? `After ${after.join(" ")}, ` : "";
  if (result === "disproved") return [`${winner} has no forced win.`, holding ? `${where}${holding} holds.` : ""];
  const count = `${where}${lost.length} of ${counted(lost.length + open.length, "defence")} are lost.`;
  const hardest = open.length > 0 ? `${count} The hardest that is open is ${open[0]}.` : "";
  const state = isRunning ? `Searching for a win by ${winner}…` : `It is not known whether ${winner} wins.`;
  return [state, `${hardest} ${compactly(nodes)} nodes. ${LIMITS.get(limit ?? "") ?? ""}`];
}

/** @type {(app: App, position: Position) => View} */
export function proofCard(app, position) {
  const { proof, study, analysis, attempt } = app;
  const { tree, base64 } = proof?.found ?? {};
  const [headline, more] = proof ? report(proof) : [];
  const isHere = proof?.isOf(study);
  const title = proof?.title ?? "";
  const stones = position.stones.length;
  const walk = async () => {
    if (proof && !isHere) await app.openAt(proof.document, proof.node);
    if (tree) await app.openTree({ ...tree, title }, { stones: app.study.position?.stones.length ?? stones });
    app.proof = null;
  };
  const end = () => {
    if (proof?.isRunning) proof.stop();
    else app.proof = null;
    app.changed();
  };
  const save = () => base64 && download(blobOf({ base64, warnings: [] }), fileName(title, "proof"));
  return card(
    "Proof",
    slots(
      SIDES.map((side) =>
        button(`Prove ${sideName(position, side)} wins`, () => attempt(app.prove(side)), { off: !analysis.canSearch }),
      ),
    ),
    proof &&
      slots(
        button(proof.isRunning ? "Stop" : "Clear", end, {
          "aria-label": `${proof.isRunning ? "Stop" : "Clear"} the proof`,
        }),
        button("Walk through", () => attempt(walk()), { off: !tree, class: tree && "primary" }),
        button("Save", save, { off: !base64, "aria-label": "Save the proof" }),
      ),
    h("div", { role: "status" }, headline && h("p", { class: "headline" }, headline)),
    more && aside(more),
    proof && !isHere && slots(button("Go to its position", () => attempt(app.openAt(proof.document, proof.node)))),
  );
}
