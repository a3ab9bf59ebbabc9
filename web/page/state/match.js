// A game being played. It is its terms and a list of acts, from which the engine tells all else.

/** @import { Play, Side, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Terms } from "./preferences.js" */
/** @import { Header } from "./store.js" */

import { Latest } from "../engine/client.js";
import { Clock } from "./clock.js";
import { Autosave } from "./autosave.js";
import { moveName, opposite, pointsOfLine } from "./points.js";
import { describeResult, describeSetting } from "./words.js";

/**
 * What is stored of a game.
 * @typedef {object} GameBody
 * @property {Terms} terms
 * @property {string[]} players The first and the second player: a name, or `engine`.
 * @property {Tree | null} start The position from which it is played, if that is not the empty board.
 * @property {string[]} acts
 * @property {number[]} turns How many acts came before each act of a person.
 * @property {number[]} [left] Each player's milliseconds.
 * @property {Side | null} flagged The side whose time ran out.
 */

const THINKING_SECONDS = 1.5;
/** A reply that comes at once is easy to miss. */
const SHORTEST_REPLY_MS = 300;

/** @type {(terms: Terms, start?: Tree | null) => GameBody} */
export function newGame(terms, start = null) {
  const players = terms.level ? [terms.name.trim() || "Player", "engine"] : ["Player 1", "Player 2"];
  const isSecond = terms.side === "random" ? Math.random() < 0.5 : terms.side === "white";
  if (terms.level && isSecond) players.reverse();
  return { terms, players, start, acts: [], turns: [], flagged: null };
}

/** @type {(body: GameBody, acts: string[]) => object} */
export function playRequest({ terms, players, start }, acts) {
  const game = start ? { tree: start } : { opening_rule: terms.openingRule || undefined };
  return { ...terms.setting, ...game, players, acts, level: terms.level || undefined };
}

export class Match {
  /** @type {Play | null} */
  play = null;
  /** @type {{point: string, reason: string} | null} */
  hint = null;
  isBusy = false;
  #isShown = false;
  #context;
  #acting = new Latest();
  #hinting = new Latest();

  /**
   * @param {Context} context
   * @param {GameBody} body
   * @param {Header | null} header
   */
  constructor(context, body, header = null) {
    this.#context = context;
    this.body = body;
    this.clock = body.terms.clock ? new Clock(body.terms.clock, body.left) : null;
    this.autosave = new Autosave(context, header, () => ({
      label: { kind: "game", title: this.#title(), summary: this.#summary() },
      body: { ...this.body, left: this.clock?.left },
    }));
  }

  get result() {
    return this.body.flagged ? opposite(this.body.flagged) : (this.play?.result ?? null);
  }

  get hasBegun() {
    return this.body.turns.length > 0;
  }

  get isPersonsTurn() {
    return this.play !== null && !this.result && !this.play.engine_to_act && !this.isBusy;
  }

  /** @returns {Tree | null} Null during an opening, which a record cannot hold. */
  get tree() {
    const tree = this.play?.tree ?? null;
    return tree && this.body.flagged ? { ...tree, result: this.result, manner: "time" } : tree;
  }

  /**
   * Which of the first and second player has this colour now.
   * @param {Side} side
   */
  playerOf(side) {
    const seated = this.play?.players[side === "black" ? 0 : 1];
    return Math.max(0, this.body.players.indexOf(seated?.engine ? "engine" : (seated?.name ?? "")));
  }

  /** Asks for the state of the game, without letting it go on. */
  async load() {
    this.play ??= await this.#context.engine.ask("play", playRequest(this.body, this.body.acts));
  }

  /** The game goes on only while it is shown. */
  async resume() {
    this.#isShown = true;
    await this.#change(this.body.acts);
  }

  pause() {
    this.#isShown = false;
    this.#acting.renew();
    this.#hinting.renew();
    this.clock?.run(null);
    if (this.clock && this.hasBegun && !this.result) this.autosave.save();
  }

  /** @param {string} point */
  async place(point) {
    if (this.isPersonsTurn) await this.act(moveName(this.body.terms.setting, point));
  }

  /** @param {string} word A move, a choice of the opening, or `resign`. */
  act(word) {
    const { acts, turns } = this.body;
    return this.#change([...acts, word], [...turns, acts.length]);
  }

  /** Takes back the last act of a person, and all that followed it. */
  takeBack() {
    const { acts, turns } = this.body;
    return this.#change(acts.slice(0, turns.at(-1)), turns.slice(0, -1));
  }

  async askForHint() {
    const { tree, position } = this.play ?? {};
    if (!tree || !position) return;
    const { move, reason } = await this.#context.engine.ask("hint", { tree, time: 1 }, this.#hinting.renew());
    this.hint = { point: pointsOfLine(position, [move]).join(), reason };
  }

  /** Runs the right clock, which is none while the engine is out of reach, and ends the game when it is empty. */
  tick() {
    const { clock, play } = this;
    if (!clock || !play) return;
    const isRunning = this.#isShown && this.hasBegun && !this.result && !this.#context.engine.isLost;
    clock.run(isRunning ? this.playerOf(play.seat) : null);
    if (clock.running !== null && clock.left[clock.running] === 0) {
      this.#acting.renew();
      clock.run(null);
      this.body.flagged = play.seat;
      this.autosave.save();
    }
    if (isRunning) this.#context.changed();
  }

  /**
   * Makes these the acts if the engine accepts them, and lets it reply.
   * @param {string[]} acts
   */
  async #change(acts, turns = this.body.turns) {
    const [signal, { engine }] = [this.#acting.renew(), this.#context];
    this.#hinting.renew();
    [this.isBusy, this.hint] = [true, null];
    try {
      this.#accept(await engine.ask("play", playRequest(this.body, acts), signal), turns);
    } finally {
      if (!signal.aborted) this.isBusy = false;
    }
    if (!this.play?.engine_to_act || this.result) return;
    const thinking = { ...playRequest(this.body, acts), think: true, time: this.#thinkingSeconds() };
    const pause = new Promise((resolve) => setTimeout(resolve, this.clock ? 0 : SHORTEST_REPLY_MS));
    const [play] = await Promise.all([engine.ask("play", thinking, signal), pause]);
    if (!signal.aborted) this.#accept(play, turns);
  }

  /**
   * @param {Play} play
   * @param {number[]} turns
   */
  #accept(play, turns) {
    const [added, mover] = [play.acts.length - this.body.acts.length, this.play && this.playerOf(this.play.seat)];
    this.play = play;
    this.body = { ...this.body, acts: play.acts, turns };
    if (added > 0 && mover !== this.playerOf(play.seat)) this.clock?.press();
    if (added !== 0 && (this.hasBegun || this.autosave.isSaved)) this.autosave.save();
    this.tick();
    this.#context.changed();
  }

  #thinkingSeconds() {
    const left = this.clock?.left[this.body.players.indexOf("engine")];
    if (!this.clock || left === undefined) return THINKING_SECONDS;
    return Math.min(left / 25 + this.clock.incrementMs / 2, left / 4, 10_000) / 1000;
  }

  #title() {
    const { terms } = this.body;
    return (this.play?.players ?? [])
      .map(({ name, engine }) => (engine ? `${name} (${terms.level})` : name))
      .join(" – ");
  }

  #summary() {
    const { setting } = this.body.terms;
    const state = this.result ? describeResult(setting, this.result) : "Unfinished";
    return `${describeSetting(setting)} · ${this.play?.position.stones.length} stones · ${state}`;
  }
}
