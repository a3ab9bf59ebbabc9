// Changes to a document's lines. Each is called within its `edit` or `record`.

/** @import { Tree } from "../engine/types.js" */
/** @import { Document } from "./document.js" */
/** @import { Node, NodeFields } from "./tree.js" */

import { pathTo, walk } from "./tree.js";

/** @type {(node: Node, move: NodeFields) => boolean} */
const makes = ({ fields }, { side, point }) => fields.side === side && fields.point === point;

/**
 * A variation from a game's last move would pass for more of the game. So it hangs from a repetition of that move.
 * @type {(document: Document, last: Node) => Node}
 */
function repetitionOf(document, last) {
  const { parent, fields } = last;
  if (!parent || !fields.side) return last;
  const known = parent.children.find((other) => other !== last && makes(other, fields));
  return known ?? document.add(parent, { side: fields.side, point: fields.point });
}

/**
 * The node from which a variation at `node` begins.
 * @type {(document: Document, node: Node) => Node}
 */
export function forkAt(document, node) {
  const { extras, details, mainLine, reviewed, subject } = document;
  const isGame = extras.playing || details.result || [reviewed, extras.review?.subject].includes(subject);
  return isGame && node === mainLine.at(-1) ? repetitionOf(document, node) : node;
}

/**
 * The child that makes the move, which is added if there is none.
 * @type {(document: Document, node: Node, move: NodeFields) => Node}
 */
export const step = (document, node, { side, point }) =>
  node.children.find((child) => makes(child, { side, point })) ?? document.add(node, { side, point });

/**
 * Makes the line to the node the main line.
 * @type {(document: Document, node: Node) => void}
 */
export function promote(document, node) {
  for (const each of pathTo(node)) {
    if (each.parent && each.parent.children[0] !== each) document.set(`${each.id}.rank`, -document.store.now());
  }
}

/**
 * Makes this the whole main line, as the game goes on or is taken back. Notes on moves taken back stay, in a variation.
 * @type {(document: Document, line: NodeFields[]) => void}
 */
export function follow(document, [{ setup, to_move } = {}, ...moves]) {
  document.change(document.root, { setup, to_move });
  const last = moves.reduce((/** @type {Node} */ node, move) => step(document, node, move), document.root);
  promote(document, last);
  const isNoted = (/** @type {Node} */ { fields, children }) =>
    fields.comment || children.length > 1 || Object.keys({ ...fields.marks, ...fields.labels }).length > 0;
  for (const [place, child] of last.children.entries()) {
    const isUsers = place > 0 || Array.from(walk(child)).some(isNoted);
    const fork = isUsers ? repetitionOf(document, last) : last;
    // On the empty board there is no move to repeat, so the bin must hold them.
    if (fork === last) document.set(`${child.id}.deleted`, isUsers ? Date.now() : true);
    else document.set(`${child.id}.parent`, fork.id);
  }
}

/**
 * Adds a review's scores, comments and variations to what the document has.
 * @type {(document: Document, annotated: Tree) => void}
 */
export function annotate(document, { nodes }) {
  const { mainLine } = document;
  /** @type {Node[]} */
  const places = [];
  for (const [place, { parent, comment = "", evaluation, properties = [], ...move }] of nodes.entries()) {
    const isMain = place < mainLine.length;
    const above = places[parent ?? 0] ?? document.root;
    const repeats = !isMain && above.children[0] === mainLine.at(-1) && makes(above.children[0] ?? above, move);
    let node = mainLine[place];
    if (repeats) node = forkAt(document, above.children[0] ?? above);
    node ??= step(document, forkAt(document, above), move);
    places.push(node);
    const { comment: own = "", properties: owns = [] } = node.fields;
    const news = properties.filter(([name]) => !owns.some(([other]) => other === name));
    if (!own.includes(comment)) document.change(node, { comment: own ? `${own}\n${comment}` : comment });
    if (evaluation) document.change(node, { evaluation });
    if (news.length > 0) document.change(node, { properties: [...owns, ...news] });
  }
}
