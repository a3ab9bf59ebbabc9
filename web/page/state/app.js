// The whole state of the page, and the moves between its modes.

/** @import { Listener, Transport } from "../engine/client.js" */
/** @import { About, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Terms } from "./preferences.js" */
/** @import { Header } from "./store.js" */
/** @import { StudyBody } from "./study.js" */

import { Client } from "../engine/client.js";
import { Analysis } from "./analysis.js";
import { Library } from "./library.js";
import { Match, newGame } from "./match.js";
import { settingOf } from "./points.js";
import { Preferences } from "./preferences.js";
import { Puzzles } from "./puzzles.js";
import { Review } from "./review.js";
import { Store } from "./store.js";
import { Study } from "./study.js";
import { endOf, lineTree } from "./tree.js";
import { sentence } from "./words.js";

export const MODES = /** @type {const} */ (["play", "analyse", "review", "puzzles", "games"]);

/** @typedef {typeof MODES[number]} Mode */

/** @implements {Context} */
export class App {
  store = new Store();
  preferences = new Preferences();
  library = new Library(this);
  puzzles = new Puzzles(this);
  /** @type {Mode} */
  mode = "play";
  /**
   * Null until the page has started.
   * @type {About | null}
   */
  about = null;
  /** @type {{text: string, isError?: boolean, undo?: () => void} | null} */
  notice = null;

  /**
   * @param {(listener: Listener) => Transport} connect
   * @param {() => void} changed
   */
  constructor(connect, changed) {
    this.changed = changed;
    this.engine = new Client(connect, changed);
    const { terms } = this.preferences.now;
    this.match = new Match(this, newGame(terms));
    this.study = new Study(this, { tree: lineTree(terms.setting, [{}]) });
    this.analysis = new Analysis(this, this.study);
    this.review = new Review(this, this.study);
  }

  /** @type {Context["attempt"]} */
  attempt = (work) => {
    this.changed();
    const report = (/** @type {Error} */ error) => {
      if (error.name !== "AbortError") this.notice = { text: sentence(error.message), isError: true };
    };
    work.catch(report).finally(this.changed);
  };

  /** @type {Context["tell"]} */
  tell = (text, undo) => {
    this.notice = text ? { text, undo } : null;
    this.changed();
  };

  /** Brings back what this tab had before it was reloaded. */
  async start() {
    const { mode, game = "", study = "", path = [] } = this.preferences.place;
    const reading = Promise.all([this.store.read(game), this.store.read(study)]);
    this.attempt(reading);
    const [about, [storedGame, storedStudy]] = await Promise.all([
      this.engine.ask("about", {}),
      reading.catch(() => []),
    ]);
    if (storedGame) this.match = new Match(this, storedGame.body, storedGame.header);
    this.#take(storedStudy?.body ?? { tree: this.study.tree }, storedStudy?.header);
    this.study.node = this.study.nodeAt(path);
    this.about = about;
    this.attempt(this.show(MODES.find((it) => it === mode) ?? "play"));
  }

  /** Notes where this tab is, for a reload. */
  rememberPlace() {
    const { mode, match, study } = this;
    if (!this.about) return;
    this.preferences.moveTo({
      mode,
      game: match.autosave.header?.id,
      study: study.autosave.header?.id,
      path: study.path,
    });
  }

  /**
   * Goes to a mode. A study that the user has not touched gives way to the game being played.
   * @param {Mode} mode
   */
  async show(mode) {
    const isEntering = ["analyse", "review"].includes(mode) && !["analyse", "review"].includes(this.mode);
    if (isEntering && !this.study.autosave.isSaved && this.match.hasBegun) {
      await this.match.load();
      if (this.match.tree) this.#take({ tree: this.match.tree });
    }
    await this.#enter(mode);
  }

  /**
   * @param {Terms} terms
   * @param {Tree} [start]
   */
  async beginGame(terms, start) {
    const match = new Match(this, newGame(terms, start));
    await match.load();
    if (!start) this.preferences.update(() => ({ terms }));
    await this.#play(match);
  }

  /** Plays on from the study's position, with the user to move. */
  async playFromHere() {
    const [{ position }, { terms }] = [this.study, this.preferences.now];
    if (!position) return;
    const here = { setting: settingOf(position), openingRule: "", side: position.to_move };
    await this.beginGame({ ...terms, ...here }, this.study.lineTo());
  }

  /**
   * Opens a tree as a new study, which is kept at once unless it is empty.
   * @param {Tree | Promise<Tree>} source
   * @param {Mode} mode
   */
  async openTree(source, mode = "analyse") {
    const tree = await source;
    this.#take({ tree });
    if (tree.nodes.length > 1 || Object.keys(tree.nodes[0]?.setup ?? {}).length > 0) this.study.autosave.save();
    await this.#enter(mode);
  }

  /** @param {Header} header */
  async openStored({ id, kind }) {
    const stored = await this.store.read(id);
    if (!stored) throw new Error("another tab has deleted it");
    if (kind === "game") return this.#play(new Match(this, stored.body, stored.header));
    this.#take(stored.body, stored.header);
    await this.#enter("analyse");
  }

  /** Replaces the study's tree by the one that has the review's comments and variations. */
  async keepAnnotations() {
    const [{ annotated }, { review, autosave, path }] = [this.review, this.study];
    if (!annotated) return;
    this.#take({ tree: annotated, review }, autosave.header);
    this.study.node = this.study.nodeAt(path);
    this.study.edited();
    await this.#enter("analyse");
  }

  /** Ends all searches, and writes all that waits. */
  pause() {
    if (this.mode === "play") this.match.pause();
    this.analysis.clear();
    this.review.stop();
    this.puzzles.pause();
    this.study.autosave.flush();
  }

  /** @param {Match} match */
  #play(match) {
    this.pause();
    this.match = match;
    return this.#enter("play");
  }

  /**
   * @param {StudyBody} body
   * @param {Header | null} [header]
   */
  #take(body, header) {
    this.pause();
    const study = new Study(this, body, header);
    const analysis = new Analysis(this, study);
    [this.study, this.analysis, this.review] = [study, analysis, new Review(this, study)];
    // A diagram or a tree of variations is read from its start, and a plain game from its end.
    const isPlain = !study.root.fields.comment && body.tree.nodes.every((it, at) => (it.parent ?? -1) === at - 1);
    if (isPlain) study.node = endOf(study.root);
    study.moved = () => {
      analysis.clear();
      if (study !== this.study || this.mode !== "analyse" || !study.isSettled) return;
      if (this.preferences.now.isAnalysing) this.attempt(analysis.search());
      if (this.about?.database) this.attempt(analysis.explore());
    };
  }

  /** @param {Mode} mode */
  async #enter(mode) {
    this.pause();
    this.mode = mode;
    this.changed();
    if (mode === "play") return this.match.resume();
    if (mode === "puzzles") return this.puzzles.resume();
    if (mode === "games") return this.library.refresh();
    await this.study.goTo(this.study.node);
    if (this.mode === "review" && !this.review.findings && this.study.mainMoves.length > 0) await this.review.run();
  }
}
