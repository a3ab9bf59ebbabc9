// The review of a document's main line. It goes on while other views are shown.

/** @import { ReviewedMove, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Study } from "./study.js" */

import { Exercise } from "./exercise.js";
import { annotate } from "./lines.js";
import { Latest } from "./tasks.js";
import { endOf } from "./tree.js";
import { sideName } from "./words.js";

/**
 * A review. `subject` names the line, so that an edit of it is noticed. `tree` has the notes that it suggests.
 * @typedef {{subject: string, terms?: string, moves: ReviewedMove[], conclusion: string | null, turned_at?: number | null, tree?: Tree}} Findings
 */

export class Review {
  isRunning = false;
  /** @type {Exercise | null} */
  retry = null;
  /** @type {Findings | null} */
  #partial = null;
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

  get #line() {
    const { document } = this.#study;
    return document.lineTo(endOf(document.root));
  }

  /** What a review depends on besides the moves. */
  get #terms() {
    const { result, opening, opening_rule } = this.#study.document.details;
    return [result || "", opening || 0, opening_rule || ""].join();
  }

  /** What is known of the main line as it now stands. A review by an older release is shown until there is a new one. */
  get findings() {
    const { subject, extras } = this.#study.document;
    const candidates = this.isRunning ? [this.#partial, extras.review] : [extras.review, this.#partial];
    return candidates.find((it) => it?.subject === subject && (it.terms ?? this.#terms) === this.#terms) ?? null;
  }

  /** Whether the main line has neither a review of this release, nor one under way. */
  get isDue() {
    const { findings } = this;
    return this.#study.mainMoves.length > 0 && !findings?.tree && !(this.isRunning && findings === this.#partial);
  }

  get isFinished() {
    return this.findings !== null && this.findings !== this.#partial;
  }

  /** The moves to learn from: the faults, and the one that the conclusion names. */
  get moments() {
    const { moves = [], turned_at } = this.findings ?? {};
    return moves.filter(({ fault, number }) => fault || number === turned_at);
  }

  async run() {
    const [signal, { document }, line] = [this.#asking.renew(), this.#study, this.#line];
    /** @type {Findings} */
    const partial = { subject: document.subject, terms: this.#terms, moves: [], conclusion: null };
    document.reviewed = document.subject;
    [this.#partial, this.isRunning] = [partial, true];
    // A book's moves are known by their times.
    const nodes = line.nodes.map((node, place) => ({ ...node, time_ms: document.mainLine[place]?.fields.time_ms }));
    try {
      const request = { tree: { ...document.details, nodes } };
      const found = await this.#context.helper("review").ask("review", request, signal, (move) => {
        partial.moves = [move, ...partial.moves.filter(({ number }) => number > move.number)];
        this.#context.changed();
      });
      const { moves, conclusion, turned_at, tree } = found;
      this.#partial = null;
      document.record(() => document.set("review", { ...partial, moves, conclusion, turned_at, tree }), true);
      document.keep();
    } finally {
      if (!signal.aborted) this.isRunning = false;
    }
  }

  stop() {
    this.#asking.renew();
    this.isRunning = false;
  }

  /** Adds the review's comments and variations to the user's own. */
  keepAsNotes() {
    const [{ document, node }, tree] = [this.#study, this.findings?.tree];
    if (tree) document.edit(node, () => annotate(document, tree));
  }

  /**
   * Sets the position before a move, for the user to find a better one.
   * @param {ReviewedMove} reviewed
   */
  async tryAgain(reviewed) {
    const { document, mainMoves } = this.#study;
    const before = mainMoves[reviewed.number - 1]?.parent;
    if (!before) return;
    const task = `Find a better move for ${sideName(document.details, reviewed.side)} than ${reviewed.played}.`;
    const solution = reviewed.fault ? [reviewed.best] : [];
    this.endRetry();
    this.retry = new Exercise(this.#context, { tree: document.lineTo(before), reviewed }, { task, solution });
    await this.retry.begin();
  }

  endRetry() {
    this.retry?.stop();
    this.retry = null;
  }
}
