// A game tree being browsed and edited.

/** @import { Details, Position, Shape, Side, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Findings } from "./review.js" */
/** @import { Header } from "./store.js" */
/** @import { Node, NodeFields } from "./tree.js" */

import { Latest } from "../engine/client.js";
import { Autosave } from "./autosave.js";
import { pointsOfLine } from "./points.js";
import { addNode, alternate, endOf, flatten, lineTree, link, pathTo, transform } from "./tree.js";
import { counted, describeSetting } from "./words.js";

/** @typedef {{tree: Tree, review?: Findings | null}} StudyBody */

/** A tree with more nodes than this takes too long to write after every edit. */
const LARGE_TREE = 3000;
const QUIET_MS = 1500;

export class Study {
  /**
   * The position that the board shows. It is that of `node` once `isSettled`.
   * @type {Position | null}
   */
  position = null;
  isSettled = false;
  /** Why the rules do not allow the line to `node`, as in a forfeited game. The board then shows what they allow. */
  fault = "";
  /** Hears when the position is about to change, and again when it has. */
  moved = () => {};
  #context;
  #isLarge;
  #asking = new Latest();

  /**
   * @param {Context} context
   * @param {StudyBody} body
   * @param {Header | null} header
   */
  constructor(context, { tree: { nodes, ...details }, review }, header = null) {
    this.#context = context;
    this.#isLarge = nodes.length > LARGE_TREE;
    /** @type {Omit<Tree, "nodes">} */
    this.details = details;
    this.root = link(nodes);
    this.node = this.root;
    this.review = review ?? null;
    this.autosave = new Autosave(context, header, () => {
      const tree = this.tree;
      const moves = counted(tree.nodes.filter((node) => node.side).length, "move");
      const label = { title: this.title, summary: `${describeSetting(tree)} · ${moves}` };
      return { label: { kind: "study", ...label }, body: { tree, review: this.review } };
    });
  }

  /** @returns {Tree} */
  get tree() {
    return { ...this.details, nodes: flatten(this.root) };
  }

  get title() {
    const { title, black, white } = this.details;
    return title || (black || white ? `${black || "?"} – ${white || "?"}` : "Study");
  }

  /** The nodes of the main line that are moves. */
  get mainMoves() {
    return pathTo(endOf(this.root)).filter(({ fields }) => fields.point);
  }

  /** Which child was taken at each step to the current node. */
  get path() {
    return pathTo(this.node).flatMap((node) => node.parent?.children.indexOf(node) ?? []);
  }

  /** @param {number[]} path */
  nodeAt(path) {
    return path.reduce((node, child) => node.children[child] ?? node, this.root);
  }

  /**
   * The line to a node, and then to further ones that are not in the tree yet.
   * @param {NodeFields[]} further
   */
  lineTo(node = this.node, further = []) {
    return lineTree(this.details, [...pathTo(node).map(({ fields }) => fields), ...further]);
  }

  /** @param {Node | null | undefined} node */
  async goTo(node) {
    if (!node) return;
    const signal = this.#asking.renew();
    [this.node, this.isSettled, this.fault] = [node, false, ""];
    this.moved();
    try {
      this.position = await this.#context.engine.ask("position", { tree: this.lineTo() }, signal);
      this.isSettled = true;
      this.moved();
    } catch (error) {
      if (signal.aborted) return;
      this.fault = /** @type {Error} */ (error).message;
      for (const before of pathTo(node).reverse().slice(1)) {
        const shown = await this.#context.engine
          .ask("position", { tree: this.lineTo(before) }, signal)
          .catch(() => null);
        this.position = shown ?? this.position;
        if (shown || signal.aborted) break;
      }
    }
  }

  /**
   * Steps to the variation before or after the current one, at the nearest fork above it.
   * @param {1 | -1} way
   */
  goAside(way) {
    const fork = pathTo(this.node).findLast(({ parent }) => parent && parent.children.length > 1);
    const siblings = fork?.parent?.children ?? [];
    return this.goTo(fork && siblings.at((siblings.indexOf(fork) + way) % siblings.length));
  }

  /**
   * Plays these points in turn, by moves that the tree has or else by new ones.
   * @param {string[]} points
   * @param {number} shown How many of them the board then shows.
   */
  async play(points, shown = points.length) {
    if (!this.position || !this.isSettled) return;
    const moves = alternate(this.position.to_move, points);
    let node = this.node;
    await this.#check(this.lineTo(node, moves));
    for (const move of moves) {
      const known = node.children.find(({ fields }) => fields.point === move.point && fields.side === move.side);
      node = known ?? addNode(node, move);
      if (!known) this.edited();
    }
    await this.goTo(pathTo(node).at(shown - points.length - 1));
  }

  /** @param {string[]} moves As the engine names them. */
  async playLine(moves, shown = moves.length) {
    if (this.position) await this.play(pointsOfLine(this.position, moves), shown);
  }

  /**
   * Changes the diagram. Moves that follow stay as they are, so a position that has any gets a new node.
   * @param {Record<string, Side | "empty">} cells
   * @param {Side} [toMove]
   */
  async setUp(cells, toMove = this.position?.to_move) {
    const { node } = this;
    const isDiagram = !node.fields.side && node.children.length === 0;
    const fields = { setup: { ...(isDiagram ? node.fields.setup : {}), ...cells }, to_move: toMove };
    await this.#check(this.lineTo(node, [fields]));
    if (isDiagram) Object.assign(node.fields, fields);
    const next = isDiagram ? node : addNode(node, fields);
    this.edited();
    await this.goTo(next);
  }

  /**
   * Puts a mark on a point, or takes the same one off. The shape `letter` is the next free letter.
   * @param {string} point
   * @param {string} shape
   */
  mark(point, shape) {
    const { fields } = this.node;
    const { [point]: oldShape, ...marks } = fields.marks ?? {};
    const { [point]: oldLabel, ...labels } = fields.labels ?? {};
    const letter = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((it) => !Object.values(labels).includes(it));
    if (shape !== "letter" && shape !== oldShape) marks[point] = /** @type {Shape} */ (shape);
    if (shape === "letter" && !oldLabel && letter) labels[point] = letter;
    Object.assign(fields, { marks, labels });
    this.edited();
  }

  /** @param {string} text */
  comment(text) {
    this.node.fields.comment = text;
    this.edited();
  }

  /** Makes the line to the current node the main line. */
  promote() {
    for (const node of pathTo(this.node)) {
      node.parent?.children.unshift(...node.parent.children.splice(node.parent.children.indexOf(node), 1));
    }
    this.edited();
  }

  /** Deletes the current node and all that follows it. */
  async prune() {
    const { node } = this;
    const { parent } = node;
    if (!parent) return;
    const place = parent.children.indexOf(node);
    parent.children.splice(place, 1);
    this.edited();
    this.#context.tell("The variation is deleted.", () => {
      parent.children.splice(place, 0, node);
      this.edited();
      this.#context.attempt(this.goTo(node));
    });
    await this.goTo(parent);
  }

  /** @param {(point: string) => string} image */
  async transform(image) {
    this.#context.tell("");
    transform(this.root, image);
    this.edited();
    await this.goTo(this.node);
  }

  /** @param {Partial<Details>} details */
  describe(details) {
    Object.assign(this.details, details);
    this.edited();
  }

  edited() {
    this.autosave.save(this.#isLarge ? QUIET_MS : 0);
    this.#context.changed();
  }

  /**
   * Fails, with the reason, unless the rules allow the line.
   * @param {Tree} tree
   */
  async #check(tree) {
    await this.#context.engine.ask("position", { tree }, this.#asking.renew());
  }
}
