// A position in which the user must find moves, which the engine judges and answers.

/** @import { Position, Score, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */

import { Latest } from "../engine/client.js";
import { moveName, pointsOfLine } from "./points.js";
import { lineTree } from "./tree.js";

/**
 * @typedef {object} Terms
 * @property {string} task
 * @property {string[]} solution A line that is right without a search.
 * @property {string} [knownMistake] A first move that is wrong without a search.
 * @property {(reply: Score) => boolean} isRight Judges a move by the score of the best reply to it.
 * @property {boolean} [isOneMove] Otherwise it is played until the game is won.
 * @property {() => void} [solved]
 */

const JUDGING_SECONDS = 1.5;
const REPLYING_SECONDS = 0.4;
/** How long a wrong move stays on the board. */
const WRONG_MS = 500;

export class Exercise {
  /** @type {Position | null} */
  position = null;
  /** @type {"open" | "judging" | "right" | "wrong" | "solved"} */
  state = "open";
  /** @type {string | null} */
  hint = null;
  /** The user's last move. */
  tried = "";
  /** @type {string[]} */
  #moves = [];
  #context;
  #asking = new Latest();

  /**
   * @param {Context} context
   * @param {Tree} tree The line to the position.
   * @param {Terms} terms
   */
  constructor(context, tree, terms) {
    this.#context = context;
    this.tree = tree;
    this.terms = terms;
  }

  get awaitsMove() {
    return this.position !== null && this.state !== "judging" && this.state !== "solved";
  }

  async begin() {
    this.position = await this.#context.engine.ask("position", { tree: this.tree }, this.#asking.renew());
  }

  stop() {
    this.#asking.renew();
  }

  /** @param {string} point */
  async attempt(point) {
    const { tree, position, state } = this;
    if (!position || !this.awaitsMove) return;
    const [signal, moves] = [this.#asking.renew(), this.#moves];
    [this.state, this.hint, this.tried] = ["judging", null, moveName(position, point)];
    let outcome = state;
    try {
      outcome = await this.#judge(point, signal);
    } finally {
      // A move that is wrong, illegal or interrupted is taken back.
      if (outcome === "wrong" || this.#moves.length - moves.length < (outcome === "solved" ? 1 : 2)) {
        [this.tree, this.position, this.#moves] = [tree, position, moves];
      }
      this.state = outcome;
    }
    if (outcome === "solved") this.terms.solved?.();
  }

  async showHint() {
    const { position, tree } = this;
    if (!position) return;
    const known = this.#isOnSolution() ? this.terms.solution[this.#moves.length] : undefined;
    const move = known ?? (await this.#context.engine.ask("hint", { tree, time: 1 }, this.#asking.renew())).move;
    this.hint = pointsOfLine(position, [move]).join();
  }

  #isOnSolution() {
    return this.#moves.every((move, ply) => move === this.terms.solution[ply]);
  }

  /**
   * @param {string} point
   * @param {AbortSignal} signal
   * @returns {Promise<"right" | "wrong" | "solved">}
   */
  async #judge(point, signal) {
    const [side, { terms }] = [this.position?.to_move, this];
    const after = await this.#play(point, signal);
    const isKnown = this.#isOnSolution();
    if (after.result === side || (isKnown && terms.isOneMove)) return "solved";
    if (!after.result && this.tried !== terms.knownMistake) {
      const request = { tree: this.tree, lines: 1, time: isKnown ? REPLYING_SECONDS : JUDGING_SECONDS };
      const [reply] = (await this.#context.engine.ask("analyse", request, signal)).lines;
      if (reply && (isKnown || terms.isRight(reply.score))) {
        if (terms.isOneMove) return "solved";
        const { result } = await this.#play(pointsOfLine(after, reply.moves.slice(0, 1)).join(), signal);
        return result === side ? "solved" : result ? "wrong" : "right";
      }
    }
    await new Promise((resolve) => setTimeout(resolve, WRONG_MS));
    return "wrong";
  }

  /**
   * @param {string} point
   * @param {AbortSignal} signal
   */
  async #play(point, signal) {
    const tree = lineTree(this.tree, [...this.tree.nodes, { side: this.position?.to_move, point }]);
    const position = await this.#context.engine.ask("position", { tree }, signal);
    [this.tree, this.position, this.#moves] = [tree, position, [...this.#moves, moveName(tree, point)]];
    this.#context.changed();
    return position;
  }
}
