// The review of a study's main line.

/** @import { ReviewedMove, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Study } from "./study.js" */

import { Latest } from "../engine/client.js";
import { Exercise } from "./exercise.js";
import { endOf } from "./tree.js";
import { sideName } from "./words.js";

/**
 * A finished review. `subject` names the line, so that an edit of it is noticed.
 * @typedef {{subject: string, moves: ReviewedMove[], conclusion: string | null}} Findings
 */

const SECONDS_A_MOVE = 0.4;
/** A second try may give away this much of a win chance, which is less than a mistake does. */
const TOLERANCE = 0.08;

export class Review {
  isRunning = false;
  /** @type {Exercise | null} */
  retry = null;
  /** @type {Findings | null} */
  #partial = null;
  /** @type {Tree | null} */
  annotated = null;
  #context;
  #study;
  #asking = new Latest();

  /**
   * @param {Context} context
   * @param {Study} study
   */
  constructor(context, study) {
    this.#context = context;
    this.#study = study;
  }

  get #subject() {
    return JSON.stringify(this.#study.lineTo(endOf(this.#study.root)));
  }

  /** What is known of the main line as it now stands. */
  get findings() {
    const subject = this.#subject;
    return [this.#partial, this.#study.review].find((it) => it?.subject === subject) ?? null;
  }

  get isFinished() {
    return this.findings !== null && this.findings === this.#study.review;
  }

  async run() {
    const [signal, study] = [this.#asking.renew(), this.#study];
    /** @type {Findings} */
    const partial = { subject: this.#subject, moves: [], conclusion: null };
    [this.#partial, this.isRunning] = [partial, true];
    try {
      const request = { tree: study.tree, time: SECONDS_A_MOVE };
      const { moves, conclusion, tree } = await this.#context.engine.ask("review", request, signal, (move) => {
        partial.moves = [move, ...partial.moves.filter(({ number }) => number > move.number)];
        this.#context.changed();
      });
      [study.review, this.#partial, this.annotated] = [{ ...partial, moves, conclusion }, null, tree];
      study.edited();
    } finally {
      if (!signal.aborted) this.isRunning = false;
    }
  }

  stop() {
    this.#asking.renew();
    this.isRunning = false;
    this.endRetry();
  }

  /**
   * Sets the position before a mistake, for the user to find a move that is about as good as the best.
   * @param {ReviewedMove} move
   */
  async tryAgain(move) {
    const before = this.#study.mainMoves[move.number - 1]?.parent;
    if (!before) return;
    this.stop();
    const least = move.best_score.win_chance - TOLERANCE;
    this.retry = new Exercise(this.#context, this.#study.lineTo(before), {
      task: `Find a better move for ${sideName(this.#study.details, move.side)} than ${move.played}.`,
      solution: move.best_line,
      knownMistake: move.played,
      isRight: (reply) => 1 - reply.win_chance >= least,
      isOneMove: true,
    });
    await this.retry.begin();
  }

  endRetry() {
    this.retry?.stop();
    this.retry = null;
  }
}
