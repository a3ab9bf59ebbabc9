// A game or a study: its details, its tree, and the history of this tab's edits.
//
// A key is a detail such as `title`, or a node's field such as `12.comment`. Nodes of the body are numbered, and
// later ones have random ids. Points are stored as the body has them, whatever the `symmetry`.

/** @import { Details, Setting, Tree } from "../engine/types.js" */
/** @import { Write } from "./database.js" */
/** @import { Game } from "./match.js" */
/** @import { Findings } from "./review.js" */
/** @import { Store } from "./store.js" */
/** @import { Node, NodeFields } from "./tree.js" */

import { imageUnder, settingOf } from "./points.js";
import { newId, recall, remember } from "./storage.js";
import { Entry } from "./store.js";
import { endOf, flatten, lineTree, mapPoints, pathTo, walk } from "./tree.js";
import { counted, describeResult, describeSetting } from "./words.js";

/**
 * What is stored beside the details.
 * @typedef {object} Extras
 * @property {Game | null} [playing] How it is played, until an edit changes its moves.
 * @property {{acts: number, ms: number} | null} [turn] The time spent after so many acts.
 * @property {Partial<Details>} [derived] The details as the game last gave them.
 * @property {Findings | null} [review]
 * @property {number} [symmetry] See `imageUnder`.
 */

/** @typedef {{earlier: Record<string, unknown>, later: Record<string, unknown>, node: string}} Edit */

const EXTRAS = ["playing", "turn", "derived", "review", "symmetry", "binned"];
const MOST_EDITS = 200;
const TYPING_PAUSE_MS = 1000;

export class Document extends Entry {
  /** @type {Setting & Partial<Details>} */
  details;
  /** @type {Extras} */
  extras;
  /** The subject of the review that this tab has last begun. */
  reviewed = "";
  #typed = -Infinity;
  /** @type {Map<string, Node>} */
  #nodes = new Map();
  /** @type {Set<Node>} */
  #deleted = new Set();
  /** @type {number | null} */
  #moveCount = null;
  /** @type {{earlier: Record<string, unknown>, writes: Map<string, Write>}} */
  #draft = { earlier: {}, writes: new Map() };
  /** @type {{undo: Edit[], redo: Edit[]}} */
  #history;

  /**
   * @param {Store} store
   * @param {string} id
   * @param {{tree: Tree} & Extras} body
   */
  constructor(store, id, body) {
    super(store, id, body);
    const { tree, ...extras } = body;
    const { nodes, ...details } = tree;
    [this.details, this.extras] = [details, extras];
    for (const [place, { parent, ...fields }] of nodes.entries()) {
      const node = Object.assign(this.node(String(place)), { fields, rank: place });
      node.parent = parent === undefined ? null : this.node(String(parent));
      node.parent?.children.push(node);
    }
    this.root = this.node("0");
    this.#history = recall("sessionStorage", `v2.edits.${id}`) ?? { undo: [], redo: [] };
  }

  /** @returns {Tree} */
  get tree() {
    return { ...this.details, nodes: flatten(this.root) };
  }

  get title() {
    const { title, black, white } = this.details;
    const moves = this.mainLine.flatMap(({ fields }) => fields.point ?? []).slice(0, 4);
    return title || (black || white ? `${black || "?"} – ${white || "?"}` : ["Study", ...moves].join(" "));
  }

  /** @override */
  get label() {
    const { details, extras } = this;
    this.#moveCount ??= Array.from(walk(this.root)).filter(({ fields }) => fields.side).length;
    const result = details.result ? describeResult(details, details.result) : extras.playing && "Unfinished";
    const summary = [describeSetting(details), counted(this.#moveCount, "move"), result].filter(Boolean).join(" · ");
    return { kind: /** @type {"game" | "study"} */ (extras.playing ? "game" : "study"), title: this.title, summary };
  }

  get mainLine() {
    return pathTo(endOf(this.root));
  }

  /** Names the main line, so that a review notices an edit of it. */
  get subject() {
    return JSON.stringify(this.lineTo(endOf(this.root)));
  }

  /** The variations that can be brought back. A lone move that was undone is not worth listing. */
  get bin() {
    const isListed = (/** @type {Node} */ node) => node.deleted !== true || node.children[0] || node.fields.comment;
    return [...this.#deleted].filter((node) => isListed(node) && node.parent && this.holds(node.parent));
  }

  get canUndo() {
    return this.#history.undo.length > 0;
  }

  get canRedo() {
    return this.#history.redo.length > 0;
  }

  /**
   * A node that is asked for before its writes have come is made, and belongs nowhere until then.
   * @param {string} id
   */
  node(id) {
    const node = this.#nodes.get(id) ?? { id, fields: {}, parent: null, children: [], rank: 0, deleted: null };
    this.#nodes.set(id, node);
    return node;
  }

  /** @param {Node} node */
  holds(node) {
    const path = pathTo(node);
    return path[0] === this.root && path.every(({ deleted }) => !deleted);
  }

  /**
   * The line to a node, and then to further ones that are not in the tree yet.
   * @param {Node} node
   * @param {NodeFields[]} further
   */
  lineTo(node, further = []) {
    return lineTree(this.details, [...pathTo(node).map(({ fields }) => fields), ...further]);
  }

  /**
   * Makes one change of all that `work` sets, which the user can undo. If the main line's moves change, its result
   * no longer holds, and it is no longer the game that was played. Typing in one field, with no pause, is one edit.
   * @template T
   * @param {Node} node Where the board goes when it is undone.
   * @param {() => T} work
   */
  edit(node, work, isTyping = false) {
    const moves = () => JSON.stringify(this.lineTo(endOf(this.root)).nodes);
    const [{ subject }, before, { symmetry }] = [this, moves(), this.extras];
    const done = work();
    if (this.subject !== subject) this.set("playing", null);
    if (moves() !== before && symmetry === this.extras.symmetry) this.describe({ result: null, manner: null });
    const { earlier, writes } = this.#draft;
    if (writes.size === 0) return done;
    const later = Object.fromEntries(Array.from(writes, ([key, { value }]) => [key, value]));
    const { undo } = this.#history;
    const isSoon = performance.now() - this.#typed < TYPING_PAUSE_MS;
    this.#typed = isTyping ? performance.now() : -Infinity;
    const goesOn = isTyping && isSoon && String(Object.keys(undo.at(-1)?.later ?? {})) === String(Object.keys(later));
    undo.push({ earlier: (goesOn && undo.pop()?.earlier) || earlier, later, node: node.id });
    this.#history = { undo: undo.slice(-MOST_EDITS), redo: [] };
    this.#commit();
    this.keep();
    return done;
  }

  /**
   * Makes one change that is no edit of the user's, such as a move of the game or its review.
   * @param {() => void} work
   */
  record(work, isQuiet = false) {
    work();
    const { writes } = this.#draft;
    this.#draft = { earlier: {}, writes: new Map() };
    this.save([...writes.values()], isQuiet);
  }

  /**
   * Undoes or redoes an edit, and gives the node at which it was made.
   * @param {"undo" | "redo"} way
   */
  revert(way) {
    const edit = this.#history[way].pop();
    if (!edit) return null;
    this.#typed = -Infinity;
    const isIntact = Object.entries(edit.later).every(([key, value]) => isSame(this.#stored(key), value));
    if (isIntact) {
      for (const [key, value] of Object.entries(edit.earlier)) this.#write(key, value);
      this.#history[way === "undo" ? "redo" : "undo"].push({ ...edit, earlier: edit.later, later: edit.earlier });
    }
    this.#commit();
    if (!isIntact) throw new Error("that edit has been changed since, by the game or in another tab, so it stays");
    return this.node(edit.node);
  }

  /**
   * Within `edit` or `record`, as the next few are.
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    if (!isSame(this.#stored(key), value)) this.#write(key, value ?? null);
  }

  /** @param {Partial<Setting & Details>} details */
  describe(details) {
    for (const [key, value] of Object.entries(details)) this.set(key, value);
  }

  /**
   * @param {Node} node
   * @param {NodeFields} fields
   */
  change(node, fields) {
    const stored = mapPoints(fields, imageUnder(this.details, this.extras.symmetry, true));
    for (const [name, value] of Object.entries(stored)) this.set(`${node.id}.${name}`, value);
  }

  /**
   * Adds a last child. Undoing that only hides it, since another tab may have built on it.
   * @param {Node} parent
   * @param {NodeFields} fields
   */
  add(parent, fields) {
    const node = this.node(newId());
    this.change(node, fields);
    this.set(`${node.id}.rank`, this.store.now());
    this.set(`${node.id}.parent`, parent.id);
    const { earlier } = this.#draft;
    for (const key of Object.keys(earlier)) if (key.startsWith(`${node.id}.`)) earlier[key] = this.#stored(key);
    this.#write(`${node.id}.deleted`, null);
    earlier[`${node.id}.deleted`] = true;
    return node;
  }

  /**
   * @param {Write} write
   * @override
   */
  take({ key, value }) {
    const [id = "", name] = key.split(".");
    if (key === "symmetry") this.#turn(value);
    else if (EXTRAS.includes(key)) Object.assign(this.extras, { [key]: value });
    else if (!name) Object.assign(this.details, { [key]: value ?? undefined });
    else if (["parent", "rank", "deleted"].includes(name)) this.#place(this.node(id), name, value);
    else {
      const fields = mapPoints({ [name]: value ?? undefined }, imageUnder(this.details, this.extras.symmetry));
      Object.assign(this.node(id).fields, fields);
    }
  }

  /** @param {string} key */
  #stored(key) {
    const [id = "", name] = key.split(".");
    const { tree, ...extras } = this.body;
    if (this.writes.has(key)) return this.writes.get(key)?.value;
    if (EXTRAS.includes(key)) return extras[key] ?? null;
    if (!name) return tree[key] ?? null;
    const first = tree.nodes[id];
    return first && name === "rank" ? Number(id) : (first?.[name] ?? null);
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  #write(key, value) {
    const write = { key, value, time: this.store.now() };
    if (!this.#draft.writes.has(key)) this.#draft.earlier[key] = this.#stored(key);
    this.#draft.writes.set(key, write);
    this.merge([write]);
  }

  #commit() {
    remember("sessionStorage", `v2.edits.${this.id}`, this.#history);
    this.record(() => {});
  }

  /**
   * @param {Node} node
   * @param {string} name
   * @param {any} value
   */
  #place(node, name, value) {
    if (node.parent) node.parent.children = node.parent.children.filter((child) => child !== node);
    Object.assign(node, { [name]: name === "parent" ? this.node(String(value)) : value });
    if (node.deleted) this.#deleted.add(node);
    else {
      this.#deleted.delete(node);
      node.parent?.children.push(node);
      node.parent?.children.sort((one, other) => one.rank - other.rank);
    }
    this.#moveCount = null;
  }

  /** @param {number | null} symmetry */
  #turn(symmetry) {
    const setting = settingOf(this.details);
    const [back, image] = [imageUnder(setting, this.extras.symmetry, true), imageUnder(setting, symmetry ?? 0)];
    for (const node of this.#nodes.values()) node.fields = mapPoints(node.fields, (point) => image(back(point)));
    this.extras.symmetry = symmetry ?? 0;
  }
}

/**
 * Nothing, an empty text and an empty set of marks are all the same.
 * @type {(one: unknown, other: unknown) => boolean}
 */
const isSame = (one, other) => {
  const [first, second] = [one, other].map((it) => JSON.stringify(it ?? null).replace(/^(""|\{\})$/, "null"));
  return first === second;
};
