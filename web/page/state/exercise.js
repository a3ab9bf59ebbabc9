// A position in which the user must find moves. The engine judges and answers them.

/** @import { Position, Ruling } from "../engine/types.js" */
/** @import { Context } from "./context.js" */

import { moveName, pointsOfLine } from "./points.js";
import { Latest } from "./tasks.js";
import { lineTo, lineTree } from "./tree.js";

/**
 * @typedef {object} Terms
 * @property {string} task
 * @property {string[]} solution It gives the hints, as long as the user keeps to it.
 * @property {() => void} [solved]
 */

/** An undecided move is looked at for some minutes, unless the user tries another. */
const JUDGING_NODES = 70_000_000;
const HINT_NODES = 500_000;

export class Exercise {
  /** @type {Position | null} */
  position = null;
  /** @type {"open" | "judging" | "refused" | "solved" | Ruling} */
  state = "open";
  reason = "";
  isLooking = false;
  /** @type {string | null} */
  hint = null;
  /**
   * The point of a move that is not on the board, since it has not been found right.
   * @type {string | null}
   */
  tried = null;
  /** @type {string[]} */
  #acts = [];
  #context;
  #request;
  #asking = new Latest();

  /**
   * @param {Context} context
   * @param {object} request The fields that name it to the action `judge`.
   * @param {Terms} terms
   */
  constructor(context, request, terms) {
    this.#context = context;
    this.#request = request;
    this.terms = terms;
  }

  get awaitsMove() {
    return this.position !== null && this.state !== "solved";
  }

  /** The line to the position on the board. */
  get tree() {
    return this.position && lineTree(this.position, lineTo(this.position));
  }

  async begin() {
    this.position = (await this.#context.engine.ask("judge", this.#request)).position;
  }

  /** Ends the search, and gives the signal for the next. A move that has no verdict yet is forgotten. */
  stop() {
    if (this.state === "judging") [this.state, this.tried] = ["open", null];
    this.isLooking = false;
    return this.#asking.renew();
  }

  /** @param {string} point */
  async attempt(point) {
    const { position } = this;
    if (!position || !this.awaitsMove) return;
    const signal = this.stop();
    const request = { ...this.#request, acts: this.#acts, move: moveName(position, point), nodes: JUDGING_NODES };
    [this.state, this.hint, this.tried, this.isLooking] = ["judging", null, point, true];
    try {
      const judged = await this.#context.engine.ask("judge", request, signal, ({ reason }) => {
        [this.state, this.reason] = ["undecided", reason];
        this.#context.changed();
      });
      [this.position, this.#acts, this.reason] = [judged.position, judged.acts, judged.reason];
      this.state = judged.solved ? "solved" : (judged.verdict ?? "open");
      if (judged.verdict === "right") this.tried = null;
      if (judged.solved) this.terms.solved?.();
    } catch (error) {
      if (signal.aborted) return;
      [this.state, this.reason, this.tried] = ["refused", /** @type {Error} */ (error).message, null];
    }
    this.isLooking = false;
  }

  async showHint() {
    const [signal, { position, tree, terms }] = [this.stop(), this];
    if (!position) return;
    const isOnSolution = this.#acts.every((move, ply) => move === terms.solution[ply]);
    const known = isOnSolution ? terms.solution[this.#acts.length] : undefined;
    const move = known ?? (await this.#context.engine.ask("hint", { tree, nodes: HINT_NODES }, signal)).move;
    this.hint = pointsOfLine(position, [move]).join();
  }
}
