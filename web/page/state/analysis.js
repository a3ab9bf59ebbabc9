// What the engine and the database say of a study's current position.

/** @import { Findings, Lines, Verdict } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Study } from "./study.js" */

import { Latest } from "../engine/client.js";

/** @typedef {"win" | "fours" | "defences"} Question */

// A page that is left open should not keep every core busy for ever.
const USUAL_SECONDS = 30;
const DEEP_SECONDS = 1800;
const SOLVING_SECONDS = 10;

export class Analysis {
  /** @type {Lines | null} */
  found = null;
  /** @type {{question: Question, verdict: Verdict | null} | null} */
  solving = null;
  /** @type {Findings | null} */
  explored = null;
  /**
   * The line that the board shows ahead of the position.
   * @type {string[] | null}
   */
  preview = null;
  isSearching = false;
  #context;
  #study;
  #searching = new Latest();
  #exploring = new Latest();

  /**
   * @param {Context} context
   * @param {Study} study
   */
  constructor(context, study) {
    this.#context = context;
    this.#study = study;
  }

  /** Whether the position is known, and has moves to search. */
  get canSearch() {
    return this.#study.isSettled && !this.#study.position?.result;
  }

  /** Forgets all, since the position has changed or is no longer shown. */
  clear() {
    this.stop();
    this.#exploring.renew();
    [this.found, this.solving, this.explored, this.preview] = [null, null, null, null];
  }

  stop() {
    this.#searching.renew();
    this.isSearching = false;
    if (!this.solving?.verdict) this.solving = null;
  }

  async search(isDeep = false) {
    this.stop();
    if (!this.canSearch) return;
    const { engine, preferences, changed } = this.#context;
    const signal = this.#searching.renew();
    const time = isDeep ? DEEP_SECONDS : USUAL_SECONDS;
    const request = { tree: this.#study.lineTo(), time, lines: preferences.now.lines };
    this.isSearching = true;
    try {
      this.found = await engine.ask("analyse", request, signal, (lines) => {
        this.found = lines;
        changed();
      });
    } finally {
      if (!signal.aborted) this.isSearching = false;
    }
  }

  /** @param {Question} question */
  async solve(question) {
    this.stop();
    const signal = this.#searching.renew();
    const request = { method: question === "fours" ? "vcf" : "any", defences: question === "defences" };
    this.solving = { question, verdict: null };
    try {
      const fields = { ...request, tree: this.#study.lineTo(), time: SOLVING_SECONDS };
      this.solving = { question, verdict: await this.#context.engine.ask("solve", fields, signal) };
    } finally {
      if (!signal.aborted) this.stop();
    }
  }

  async explore() {
    this.explored = await this.#context.engine.ask("explore", { tree: this.#study.lineTo() }, this.#exploring.renew());
  }

  /** @param {string} text The database's note on the position. */
  async note(text) {
    const { node } = this.#study;
    const explored = await this.#context.engine.ask("note", { tree: this.#study.lineTo(), text });
    if (node === this.#study.node) this.explored = explored;
  }
}
