// The whole state of the page, and the moves between its modes.

/** @import { Listener, Transport } from "../engine/client.js" */
/** @import { About, Side, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Header } from "./database.js" */
/** @import { Terms } from "./preferences.js" */
/** @import { Node } from "./tree.js" */

import { Client } from "../engine/client.js";
import { Analysis } from "./analysis.js";
import { Document } from "./document.js";
import { Driving } from "./driving.js";
import { Library } from "./library.js";
import { Match, newGame } from "./match.js";
import { settingOf } from "./points.js";
import { Preferences } from "./preferences.js";
import { Proof } from "./proof.js";
import { Puzzles } from "./puzzles.js";
import { Review } from "./review.js";
import { recall, remember } from "./storage.js";
import { Store } from "./store.js";
import { Study } from "./study.js";
import { Latest } from "./tasks.js";
import { endOf, lineTree } from "./tree.js";
import { sentence } from "./words.js";

export const MODES = /** @type {const} */ (["play", "analyse", "review", "puzzles", "games"]);

/** @typedef {typeof MODES[number]} Mode */

const PLAYERS_ROWS = { first_row: "bottom" };
/** A notice stays for this long, and longer by the time that it takes to read. */
const NOTICE_MS = 6000;
const LETTER_MS = 60;

/** @implements {Context} */
export class App {
  store = new Store({ changed: () => this.#follow(), failed: (error) => this.#report(error) });
  preferences = new Preferences();
  library = new Library(this);
  puzzles = new Puzzles(this);
  driving = new Driving(this);
  /** @type {Mode} */
  mode = "play";
  /**
   * Null until the page has started.
   * @type {About | null}
   */
  about = null;
  /** @type {{text: string, isError?: boolean, undo?: () => void} | null} */
  notice = null;
  /** @type {Proof | null} */
  proof = null;
  /** Whether the game was touched after the study was, so that Analyse and Review turn to it. */
  #followsGame = false;
  #isFollowing = false;
  /**
   * The game that was being played until it was deleted or edited, either of which may be undone.
   * @type {Match | null}
   */
  #unseated = null;
  /** @type {Map<string, Client>} */
  #helpers = new Map();
  #connect;
  #beginning = new Latest();

  /**
   * @param {(listener: Listener) => Transport} connect
   * @param {() => void} changed
   */
  constructor(connect, changed) {
    this.#connect = connect;
    this.changed = changed;
    this.engine = new Client(connect, changed, PLAYERS_ROWS);
    this.match = Match.of(this, newGame(this.preferences.now.terms));
    this.study = new Study(this, this.#blank());
    this.analysis = new Analysis(this, this.study);
    this.review = new Review(this, this.study);
  }

  /** @type {Context["helper"]} */
  helper = (job) => {
    const client = this.#helpers.get(job) ?? new Client(this.#connect, this.changed, PLAYERS_ROWS);
    this.#helpers.set(job, client);
    return client;
  };

  /** @type {Context["attempt"]} */
  attempt = (work) => {
    this.changed();
    work.catch((error) => this.#report(error)).finally(this.changed);
  };

  /** @type {Context["tell"]} */
  tell = (text, undo) => this.#post(text ? { text, undo } : null);

  /** Brings back what this tab had before it was reloaded. */
  async start() {
    const { store, preferences } = this;
    const { mode, game = "", study = "", node = "", followsGame, collection = "" } = preferences.place;
    const reading = store.recover().then(() => Promise.all([store.open(Document, game), store.open(Document, study)]));
    this.attempt(reading);
    const [about, [played, studied]] = await Promise.all([this.engine.ask("about", {}), reading.catch(() => [])]);
    const unbegun = recall("sessionStorage", "v2.unbegun");
    if (played?.extras.playing && !played.isBinned) this.#seat(new Match(this, played));
    else this.#seat(!played && unbegun?.id === game ? Match.of(this, unbegun.playing, game) : this.match);
    const draft = recall("sessionStorage", "v2.draft");
    const document = studied ?? (draft?.id === study ? store.create(Document, draft.body, study) : null);
    this.#take(document && !document.isBinned ? document : this.#blank());
    if (document?.holds(document.node(node)) && !document.isBinned) this.study.node = document.node(node);
    [this.about, this.#followsGame] = [about, Boolean(followsGame)];
    if (collection) this.attempt(this.library.openCollection(collection));
    this.attempt(this.#enter(MODES.find((it) => it === mode) ?? "play"));
  }

  /** Notes where this tab is, for a reload. */
  rememberPlace() {
    const { mode, match, study, library, puzzles } = this;
    if (!this.about) return;
    this.preferences.moveTo({
      mode,
      game: match.document.id,
      study: study.document.id,
      node: study.node.id,
      followsGame: this.#followsGame,
      collection: library.collection?.id,
      puzzles: { source: puzzles.source, difficulty: puzzles.difficulty },
    });
  }

  /** @param {Mode} mode */
  async show(mode) {
    if (["analyse", "review"].includes(mode) && this.#followsGame && this.match.hasBegun) return this.studyGame(mode);
    await this.#enter(mode);
  }

  /** @param {Mode} mode In which the game's own document is then shown. */
  async studyGame(mode) {
    const { document } = this.match;
    this.#take(document);
    this.study.node = endOf(document.root);
    await this.#enter(mode);
  }

  /**
   * Takes the terms for the next game, unless the engine refuses them. Until a game has begun, the board follows them.
   * @param {Terms} terms
   */
  async chooseTerms(terms) {
    const { preferences } = this;
    const [signal, earlier] = [this.#beginning.renew(), preferences.now.terms];
    const match = Match.of(this, newGame(terms));
    // The form shows them meanwhile, so that a second choice builds on the first.
    preferences.now.terms = terms;
    await match.load().catch((error) => {
      if (!signal.aborted) preferences.now.terms = earlier;
      throw error;
    });
    signal.throwIfAborted();
    preferences.update(() => ({ terms: { ...terms, name: preferences.now.terms.name } }));
    const { hasBegun, game } = this.match;
    // A game that was taken back waits for its next move, and one from a position keeps that position.
    if (!hasBegun && this.#isOnSameBoard && game.start) return this.playAgain();
    if (!hasBegun && game.acts.at(-1) !== "undo") this.#seat(match);
    if (this.mode === "play") this.driving.show(this.match);
  }

  /** @param {string} name */
  async rename(name) {
    this.preferences.update(() => ({ terms: { ...this.preferences.now.terms, name } }));
    if (!this.match.hasBegun) await this.match.rename(name);
  }

  /** Begins a game on the terms that are chosen. One from a position is played again from there, if the board is the same. */
  playAgain() {
    const [{ terms }, { terms: old, start }] = [this.preferences.now, this.match.game];
    return start && this.#isOnSameBoard
      ? this.#begin({ ...terms, side: old.side, openingRule: "" }, start)
      : this.newGame();
  }

  /** Whether the terms that are chosen have the game's board. */
  get #isOnSameBoard() {
    const [chosen, played] = [this.preferences.now.terms, this.match.game.terms].map((it) => settingOf(it.setting));
    return JSON.stringify(chosen) === JSON.stringify(played);
  }

  newGame() {
    return this.#begin(this.preferences.now.terms);
  }

  /** Plays on from the study's position, with the user to move. */
  async playFromHere() {
    const [{ position, line }, { terms }] = [this.study, this.preferences.now];
    if (!position) return;
    const here = { ...terms, setting: settingOf(position), openingRule: "" };
    this.preferences.update(() => ({ terms: here }));
    await this.#begin({ ...here, side: position.to_move }, line);
  }

  /** A game that has ended stays as it is, so taking back its last move begins another. */
  async takeBack() {
    const { game, play } = this.match;
    if (!play?.result) return this.match.takeBack();
    await this.#play(Match.of(this, { ...game, acts: [...game.acts, "undo"], spent: [...game.spent, null] }));
  }

  /**
   * Opens a tree as a new study. One that is only looked at is kept from its first edit on.
   * @param {Tree | Promise<Tree>} source
   * @param {{mode?: Mode, isGlance?: boolean, stones?: number}} how `stones` says where in its main line to begin.
   */
  async openTree(source, { mode = "analyse", isGlance = false, stones } = {}) {
    const document = this.store.create(Document, { tree: await source });
    if (isGlance) remember("sessionStorage", "v2.draft", { id: document.id, body: document.body });
    else document.keep();
    // A large tree does not fit the journal, so it is shown once it is in the database.
    await this.store.flush().catch((error) => this.#report(error));
    this.#take(document);
    if (stones !== undefined) {
      const placed = Object.keys(document.root.fields.setup ?? {}).length;
      this.study.node = document.mainLine[stones - placed] ?? this.study.node;
    }
    await this.#enter(mode);
  }

  /** @param {Header} header */
  async openStored({ id, kind }) {
    if (kind === "collection") return this.library.openCollection(id);
    const document = await this.store.open(Document, id);
    if (!document) throw new Error("another tab has deleted it");
    if (!document.extras.playing) return this.openAt(document);
    await this.#play(document === this.match.document ? this.match : new Match(this, document));
    this.#followsGame = true;
  }

  /**
   * @param {Document} document
   * @param {Node} [node]
   */
  openAt(document, node) {
    this.#take(document);
    if (node && document.holds(node)) this.study.node = node;
    return this.#enter("analyse");
  }

  /** @param {Header} header */
  async remove({ id, title }) {
    const { study } = this;
    const undo = async () => {
      await this.store.bin(id, false);
      if (study.document.id === id && !this.study.document.isKept) this.#take(study.document);
    };
    await this.store.bin(id, true);
    this.tell(`“${title}” is in the bin.`, () => this.attempt(undo()));
  }

  /** @param {Side} side Who is to win from the study's position. */
  async prove(side) {
    this.proof?.stop();
    this.analysis.stop();
    const proof = new Proof(this.study, side);
    this.proof = proof;
    await proof.run(this);
    if (this.mode !== "analyse" || !proof.isOf(this.study))
      this.tell("The search for a proof has ended. Analyse has its result.");
  }

  async runReview() {
    await this.review.run();
    if (this.mode !== "review") this.tell("The review is done.");
  }

  /** @param {Error} error */
  #report(error) {
    if (error.name !== "AbortError") this.#post({ text: sentence(error.message), isError: true });
  }

  /** @param {App["notice"]} notice */
  #post(notice) {
    this.notice = notice;
    this.changed();
    if (notice) setTimeout(() => this.notice === notice && this.tell(""), NOTICE_MS + LETTER_MS * notice.text.length);
  }

  #blank() {
    return this.store.create(Document, { tree: lineTree(this.preferences.now.terms.setting, [{}]) });
  }

  /** Brings the views in line with the documents, once the change that is being made is whole. */
  #follow() {
    if (this.#isFollowing || !this.about) return;
    this.#isFollowing = true;
    queueMicrotask(() => {
      this.#isFollowing = false;
      const isPlayable = (/** @type {Match} */ { document }) => !document.isBinned && document.extras.playing;
      if (!isPlayable(this.match)) {
        if (!this.match.document.isBinned && !this.notice)
          this.tell("The game is now a study. Undo makes it a game again.");
        this.#unseated = this.match;
        this.#seat(Match.of(this, newGame(this.preferences.now.terms)));
      } else if (this.#unseated && isPlayable(this.#unseated)) {
        if (!this.match.hasBegun) this.#seat(this.#unseated);
        this.#unseated = null;
      }
      const hasLostStudy = this.study.document.isBinned;
      if (hasLostStudy) this.#take(this.#blank());
      if (this.mode === "play") this.driving.show(this.match);
      if (this.mode === "play") this.attempt(this.match.load());
      else if (this.mode === "games") this.attempt(this.library.refresh());
      else if (this.mode !== "puzzles") this.attempt(this.study.refresh());
      if (hasLostStudy && ["analyse", "review"].includes(this.mode)) this.tell("Another tab has put that in the bin.");
      this.changed();
    });
  }

  /**
   * @param {Terms} terms
   * @param {Tree} [start]
   */
  #begin(terms, start) {
    return this.#play(Match.of(this, newGame(terms, start)));
  }

  /** @param {Match} match */
  async #play(match) {
    const signal = this.#beginning.renew();
    await match.load();
    signal.throwIfAborted();
    this.#seat(match);
    if (!match.hasBegun) remember("sessionStorage", "v2.unbegun", { id: match.document.id, playing: match.game });
    await this.#enter("play");
  }

  /** @param {Match} match */
  #seat(match) {
    this.match = match;
    match.acted = () => {
      this.#followsGame = true;
    };
  }

  /** @param {Document} document */
  #take(document) {
    this.#followsGame = false;
    if (document === this.study.document) return;
    this.analysis.clear();
    if (this.review.isRunning) this.tell(`The review of “${this.study.document.title}” has stopped.`);
    this.review.stop();
    this.review.endRetry();
    const study = new Study(this, document);
    const analysis = Object.assign(new Analysis(this, study), { player: this.analysis.player });
    [this.study, this.analysis, this.review] = [study, analysis, new Review(this, study)];
    study.moved = () => {
      analysis.clear();
      if (study !== this.study || this.mode !== "analyse" || !study.isSettled) return;
      if (this.preferences.now.isAnalysing) this.attempt(analysis.search());
      if (this.about?.database) this.attempt(analysis.explore());
    };
  }

  /** @param {Mode} mode */
  async #enter(mode) {
    this.analysis.clear();
    this.review.endRetry();
    this.puzzles.exercise?.stop();
    this.mode = mode;
    this.driving.show(mode === "play" ? this.match : null);
    this.changed();
    if (mode === "play") return;
    if (mode === "puzzles") return this.puzzles.resume();
    if (mode === "games") return this.library.refresh();
    const { study, review } = this;
    await study.goTo(study.document.holds(study.node) ? study.node : endOf(study.document.root));
    if (this.mode === "review" && review === this.review && review.isDue) await this.runReview();
  }
}
