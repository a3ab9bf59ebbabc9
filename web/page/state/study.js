// A place in a document, from which its tree is browsed and edited.

/** @import { Details, Position, Setting, Shape, Side } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Document } from "./document.js" */
/** @import { Node } from "./tree.js" */

import { forkAt, promote, step } from "./lines.js";
import { pointsOfLine } from "./points.js";
import { Latest, Queue } from "./tasks.js";
import { alternate, endOf, lineTree, pathTo } from "./tree.js";

export class Study {
  /**
   * The position that the board shows. It is that of `node` once `isSettled`.
   * @type {Position | null}
   */
  position = null;
  isSettled = false;
  /** Why the rules do not allow the line to `node`, as in a forfeited game. The board then shows what they allow. */
  fault = "";
  /** What a click on the board does: `move`, `exclude`, a side's name, `erase`, or a mark's. */
  tool = "move";
  /** Hears when the position is about to change, and again when it has. */
  moved = () => {};
  #context;
  #shownLine = "";
  #asking = new Latest();
  #clicks = new Queue();
  /** @type {Promise<unknown>} */
  #arriving = Promise.resolve();

  /**
   * @param {Context} context
   * @param {Document} document
   */
  constructor(context, document) {
    this.#context = context;
    this.document = document;
    // A diagram or a tree of variations is read from its start, and a plain game from its end.
    const isPlain = !document.root.fields.comment && document.mainLine.every(({ children }) => children.length < 2);
    this.node = isPlain || document.extras.playing ? endOf(document.root) : document.root;
  }

  /** The nodes of the main line that are moves. */
  get mainMoves() {
    return this.document.mainLine.filter(({ fields }) => fields.point);
  }

  get line() {
    return this.document.lineTo(this.node);
  }

  /** Follows a change of the document, if that has moved or removed the position on the board. */
  async refresh() {
    const node = pathTo(this.node).findLast((it) => this.document.holds(it)) ?? this.document.root;
    if (node !== this.node || JSON.stringify(this.line) !== this.#shownLine) await this.goTo(node);
  }

  /** @param {Node | null | undefined} node */
  async goTo(node) {
    if (!node) return;
    [this.node, this.isSettled, this.fault] = [node, false, ""];
    this.#shownLine = JSON.stringify(this.line);
    this.moved();
    this.#arriving = this.#show(node, this.#asking.renew());
    await this.#arriving;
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
   * Plays these moves in turn, by those that the tree has or else by new ones.
   * @param {string[]} moves As the engine names them.
   * @param {number} shown How many of them the board then shows.
   */
  play(moves, shown = moves.length) {
    return this.#click(async (position) => {
      const { document, node } = this;
      if (position.result) throw new Error("the game is over");
      const line = alternate(position.to_move, pointsOfLine(position, moves));
      await this.#context.engine.ask("position", { tree: document.lineTo(node, line) });
      const last = document.edit(node, () =>
        line.reduce((at, move) => step(document, at, move), forkAt(document, node)),
      );
      await this.goTo(pathTo(last).at(shown - moves.length - 1));
    });
  }

  /**
   * Changes the diagram, under the moves that follow it. After a move, a new diagram begins.
   * @param {(position: Position) => Record<string, Side | "empty">} cells
   * @param {Side} [toMove]
   */
  setUp(cells, toMove) {
    return this.#click(async (position) => {
      const { document, node } = this;
      const isDiagram = !node.fields.side;
      const setup = { ...(isDiagram ? node.fields.setup : {}), ...cells(position) };
      const fields = { setup, to_move: toMove ?? position.to_move };
      const line = pathTo(isDiagram ? endOf(node) : node).map((it) => (it === node && isDiagram ? fields : it.fields));
      await this.#context.engine.ask("position", { tree: lineTree(position, isDiagram ? line : [...line, fields]) });
      const next = document.edit(node, () => {
        if (!isDiagram) return document.add(forkAt(document, node), fields);
        document.change(node, fields);
        return node;
      });
      await this.goTo(next);
    });
  }

  /**
   * Puts a mark on a point, or takes the same one off. The shape `letter` is the next free letter.
   * @param {string} point
   * @param {string} shape
   */
  mark(point, shape) {
    const { document, node } = this;
    const { [point]: oldShape, ...marks } = node.fields.marks ?? {};
    const { [point]: oldLabel, ...labels } = node.fields.labels ?? {};
    const letter = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((it) => !Object.values(labels).includes(it));
    if (shape !== "letter" && shape !== oldShape) marks[point] = /** @type {Shape} */ (shape);
    if (shape === "letter" && !oldLabel && letter) labels[point] = letter;
    document.edit(node, () => document.change(node, { marks, labels }));
  }

  /** @param {string} comment */
  comment(comment) {
    this.document.edit(this.node, () => this.document.change(this.node, { comment }), true);
  }

  /** @param {Partial<Setting & Details>} details */
  describe(details, isTyping = false) {
    this.document.edit(this.node, () => this.document.describe(details), isTyping);
  }

  promote() {
    this.document.edit(this.node, () => promote(this.document, this.node));
  }

  /** Puts the current node and all that follows it in the bin. */
  prune() {
    const { document, node } = this;
    document.edit(node, () => document.set(`${node.id}.deleted`, Date.now()));
    const { version } = document;
    // After a later edit, this is no longer the one to undo.
    const undo = () => (document.version === version ? this.revert("undo") : this.restore(node));
    this.#context.tell("The variation is in the bin.", () => this.#context.attempt(undo()));
  }

  /** @param {Node} node */
  restore(node) {
    const { document } = this;
    document.edit(this.node, () => {
      // It goes back to its place, unless that would change a game's moves.
      if (node.parent && node.deleted && document.extras.playing) {
        document.set(`${node.id}.parent`, forkAt(document, node.parent).id);
        document.set(`${node.id}.rank`, document.store.now());
      }
      document.set(`${node.id}.deleted`, null);
    });
    return this.goTo(node);
  }

  /** @param {(symmetry?: number) => number} next */
  turn(next) {
    const { document } = this;
    document.edit(this.node, () => document.set("symmetry", next(document.extras.symmetry)));
  }

  /** @param {"undo" | "redo"} way */
  async revert(way) {
    this.#context.tell("");
    const node = this.document.revert(way);
    if (node && this.document.holds(node)) await this.goTo(node);
  }

  /**
   * Runs once the earlier clicks are done, and the board shows the current node.
   * @param {(position: Position) => Promise<void>} work
   */
  #click(work) {
    return this.#clicks.run(async () => {
      while (!this.isSettled && !this.fault) await this.#arriving;
      if (this.fault) throw new Error(this.fault);
      if (this.position) await work(this.position);
    });
  }

  /**
   * @param {Node} node
   * @param {AbortSignal} signal
   */
  async #show(node, signal) {
    for (const each of pathTo(node).reverse()) {
      try {
        this.position = await this.#context.engine.ask("position", { tree: this.document.lineTo(each) }, signal);
        this.isSettled = each === node;
        return this.moved();
      } catch (error) {
        if (signal.aborted) return;
        this.fault ||= /** @type {Error} */ (error).message;
      }
    }
  }
}
