// What the engine and the database say of a study's current position.

/** @import { Advice, Findings, Lines, Verdict } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Study } from "./study.js" */

import { moveName } from "./points.js";
import { Latest } from "./tasks.js";
import { blacksChance } from "./words.js";

/** @typedef {"win" | "fours" | "defences"} Question */

// A page that is left open should not keep every core busy for ever.
const USUAL_SECONDS = 30;
const DEEP_SECONDS = 1800;
const ADVICE_SECONDS = 2;
const SOLVING_SECONDS = 10;

export class Analysis {
  /** @type {Lines | null} */
  found = null;
  /** @type {Advice | null} */
  advice = null;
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
  /**
   * The first moves that the search leaves out, as points.
   * @type {Set<string>}
   */
  excluded = new Set();
  /** How many fifth moves were declared, or 0 if the record must tell. */
  offers = 0;
  /** The explorer counts only this player's games. */
  player = "";
  /**
   * The note as it is being typed, which the database may not have yet.
   * @type {string | null}
   */
  typedNote = null;
  /**
   * Black's chance, which stays while the next position is waiting for its own.
   * @type {number | null}
   */
  chance = null;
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

  /** No opening rule reaches beyond the sixth stone. */
  get isInOpening() {
    const { document, position } = this.#study;
    return Boolean(document.details.opening_rule) && position !== null && position.stones.length <= 5;
  }

  /** Forgets all, since the position has changed or is no longer shown. */
  clear() {
    this.stop();
    this.#exploring.renew();
    [this.found, this.solving, this.explored, this.preview] = [null, null, null, null];
    [this.excluded, this.offers, this.advice, this.typedNote] = [new Set(), 0, null, null];
    if (!this.#context.preferences.now.isAnalysing) this.chance = null;
  }

  /** @param {string} point It is left out of the search, or let in again. */
  exclude(point) {
    if (this.#study.position?.stones.some((stone) => stone.point === point)) throw new Error(`${point} is occupied`);
    if (!this.excluded.delete(point)) this.excluded.add(point);
    [this.found, this.advice] = [null, null];
    return this.search();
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
    const { line, document } = this.#study;
    const tree = { ...line, opening_rule: document.details.opening_rule };
    const exclude = Array.from(this.excluded, (point) => moveName(line, point));
    const request = { tree, time, lines: preferences.now.lines, exclude, offers: this.offers || undefined };
    /** @param {Lines} found */
    const show = (found) => {
      const score = found.lines[0]?.score;
      [this.found, this.chance] = [found, score ? blacksChance(score, found.to_move) : null];
      this.advice = found.opening ?? this.advice;
      changed();
    };
    this.isSearching = true;
    try {
      // An opening rule's advice comes at the end of a search, so a brief one goes first.
      if (this.isInOpening && !this.advice)
        show(await engine.ask("analyse", { ...request, time: ADVICE_SECONDS }, signal));
      show(await engine.ask("analyse", request, signal, show));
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
      const fields = { ...request, tree: this.#study.line, time: SOLVING_SECONDS };
      this.solving = { question, verdict: await this.#context.engine.ask("solve", fields, signal) };
    } finally {
      if (!signal.aborted) this.stop();
    }
  }

  async explore() {
    const request = { tree: this.#study.line, filter: this.player.trim() ? { player: this.player } : undefined };
    this.explored = await this.#context.engine.ask("explore", request, this.#exploring.renew());
  }

  /** @param {string} text The database's note on the position. */
  async note(text) {
    this.typedNote = text;
    await this.#context.engine.ask("note", { tree: this.#study.line, text });
  }
}
