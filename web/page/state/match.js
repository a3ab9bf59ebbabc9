// A game being played. It is its terms and a list of acts, from which the engine tells all else.

/** @import { Details, Play, Position, Seat, Side, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Terms } from "./preferences.js" */

import { Document } from "./document.js";
import { follow } from "./lines.js";
import { moveName, pointsOfLine } from "./points.js";
import { parseClock } from "./preferences.js";
import { Latest, Queue } from "./tasks.js";
import { lineTo, lineTree } from "./tree.js";

/**
 * @typedef {object} Game
 * @property {Terms} terms
 * @property {Seat[]} players The first and the second.
 * @property {Tree | null} start The position from which it is played, if that is not the empty board.
 * @property {string[]} acts
 * @property {{start_ms: number[], increment_ms: number} | null} clock
 * @property {(number | null)[]} spent The milliseconds of each act that was on the clock.
 */

const THINKING_SECONDS = 1.5;
/** A reply that comes at once is easy to miss. */
const SHORTEST_REPLY_MS = 300;
/** A browser that crashes gives back no more of a turn than this. */
const CLOCK_WRITE_MS = 1000;

/** @type {(terms: Terms, start?: Tree | null) => Game} */
export function newGame(terms, start = null) {
  const names = terms.level ? [terms.name.trim() || "Player", "Pentad"] : ["Player 1", "Player 2"];
  const players = names.map((name, seat) => ({ name, engine: seat === 1 && terms.level !== "" }));
  const isSecond = terms.side === "random" ? Math.random() < 0.5 : terms.side === "white";
  if (terms.level && isSecond) players.reverse();
  return { terms, players, start, acts: [], clock: terms.clock ? parseClock(terms.clock) : null, spent: [] };
}

/** @type {(game: Game, turnMs?: number) => object} */
export function playRequest({ terms, players, start, acts, clock, spent }, turnMs = 0) {
  const game = start ? { tree: start } : { opening_rule: terms.openingRule || undefined };
  const timed = clock && { clock: { ...clock, spent_ms: [...spent, Math.round(turnMs)] } };
  return { ...terms.setting, ...game, ...timed, players, acts, level: terms.level || undefined };
}

export class Match {
  /** @type {Play | null} */
  play = null;
  /** @type {{point: string, reason: string} | null} */
  hint = null;
  /**
   * An earlier position that the user is looking at, after so many moves.
   * @type {{moves: number, position: Position} | null}
   */
  past = null;
  /** Hears of each act of a person. */
  acted = () => {};
  /** Of the tabs that show a game, only one runs its clock and lets the engine move. */
  #isDriving = false;
  /**
   * The game that `play` describes, and the time of its turn that was spent by then.
   * @type {{game: Game, turnMs: number} | null}
   */
  #described = null;
  /**
   * When the running clock was last written.
   * @type {number | null}
   */
  #since = null;
  #context;
  #first;
  #acting = new Queue();
  #thinking = new Latest();
  #looking = new Latest();

  /**
   * @param {Context} context
   * @param {Document} document One that has a game.
   */
  constructor(context, document) {
    this.#context = context;
    this.document = document;
    this.#first = /** @type {Game} */ (document.extras.playing);
  }

  /**
   * A game that is kept from a person's first act on.
   * @param {Context} context
   * @param {Game} playing
   * @param {string} [id]
   */
  static of(context, playing, id) {
    return new Match(
      context,
      context.store.create(Document, { tree: lineTree(playing.terms.setting, [{}]), playing }, id),
    );
  }

  get game() {
    return this.document.extras.playing ?? this.#first;
  }

  get hasBegun() {
    return this.document.isKept;
  }

  get isPersonsTurn() {
    return this.play !== null && !this.play.result && !this.play.engine_to_act;
  }

  /** The moves on the board, but for those of a diagram. */
  get moveCount() {
    return this.play?.position.stones.filter(({ number }) => number).length ?? 0;
  }

  /** @param {Side} side */
  leftMs(side) {
    const { play } = this;
    const left = play?.left_ms?.[side === "black" ? 0 : 1];
    if (left === undefined || side !== play?.seat || play.result || this.#described?.game !== this.game) return left;
    return Math.max(0, left - (this.#turnMs - this.#described.turnMs));
  }

  /** Brings `play` up to date with the document, which another tab may have changed. */
  load() {
    return this.#acting.run(async () => {
      if (this.#described?.game !== this.game || this.#isOutOfTime) await this.#settle(this.game);
    });
  }

  /** @param {boolean} isDriving */
  async drive(isDriving) {
    if (isDriving === this.#isDriving) return;
    this.#writeClock();
    [this.#isDriving, this.#since] = [isDriving, null];
    this.#thinking.renew();
    if (!isDriving) return;
    const { play } = this;
    await this.load();
    if (play === this.play) this.#context.attempt(this.#think());
  }

  /** @param {string} point */
  place(point) {
    return this.#act(moveName(this.game.terms.setting, point), () => this.isPersonsTurn);
  }

  /** @param {string} word A choice of the opening, or `resign`. */
  choose(word) {
    return this.#act(word, () => this.isPersonsTurn);
  }

  takeBack() {
    return this.#act("undo", () => Boolean(this.play?.can_undo));
  }

  /** @param {string} name Of the person who plays the engine, before the game has begun. */
  rename(name) {
    const players = this.game.players.map((it) => (it.engine ? it : { ...it, name: name.trim() || "Player" }));
    this.document.record(() => this.document.set("playing", { ...this.game, players }));
    return this.load();
  }

  async askForHint() {
    const { tree, position } = this.play ?? {};
    if (!tree || !position) return;
    const { move, reason } = await this.#context.engine.ask("hint", { tree, time: 1 }, this.#thinking.renew());
    this.hint = { point: pointsOfLine(position, [move]).join(), reason };
  }

  /**
   * Shows the position after so many moves. The game stays as it is.
   * @param {number} moves
   */
  async lookAt(moves) {
    const [signal, { play }] = [this.#looking.renew(), this];
    if (!play || moves < 0) return;
    this.past = moves < this.moveCount ? { moves, position: (this.past ?? play).position } : null;
    if (!this.past) return;
    const tree = lineTree(play.position, lineTo(play.position).slice(0, moves + 1));
    this.past = { moves, position: await this.#context.engine.ask("position", { tree }, signal) };
  }

  /** Runs the clock, unless the engine is out of reach. */
  tick() {
    const { play, game } = this;
    const isDue = this.#isDriving && this.hasBegun && game.clock && play && !play.result;
    if (!isDue || this.#context.engine.isLost) {
      this.#writeClock();
      this.#since = null;
      return;
    }
    this.#since ??= performance.now();
    if (performance.now() - this.#since >= CLOCK_WRITE_MS || this.#isOutOfTime) this.#writeClock();
    this.#context.changed();
  }

  get #isOutOfTime() {
    return this.play !== null && !this.play.result && this.leftMs(this.play.seat) === 0;
  }

  get #turnMs() {
    const { turn } = this.document.extras;
    const written = turn?.acts === this.game.acts.length ? turn.ms : 0;
    return written + (this.#since === null ? 0 : performance.now() - this.#since);
  }

  #writeClock() {
    if (this.#since === null) return;
    const turn = { acts: this.game.acts.length, ms: Math.ceil(this.#turnMs) };
    this.#since = performance.now();
    this.document.record(() => this.document.set("turn", turn), true);
  }

  /**
   * @param {string} word
   * @param {() => boolean} isAllowed Asked when the acts before it have been answered.
   */
  async #act(word, isAllowed) {
    await this.load();
    await this.#acting.run(async () => {
      if (!isAllowed() || !(await this.#add([word]))) return;
      this.document.keep();
      this.acted();
    });
  }

  /**
   * @param {string[]} words
   * @param {string} [said]
   */
  #add(words, said) {
    const { game, hasBegun } = this;
    const times = words.map((_, place) => (!hasBegun || !game.clock ? null : place ? 0 : Math.round(this.#turnMs)));
    return this.#settle({ ...game, acts: [...game.acts, ...words], spent: [...game.spent, ...times] }, said);
  }

  /**
   * Makes this the game if the engine accepts it, and if no other tab has been quicker.
   * @param {Game} game
   * @param {string} [said]
   */
  async #settle(game, said) {
    const { document, game: base } = this;
    const turnMs = game === base ? Math.round(this.#turnMs) : 0;
    const play = await this.#context.engine.ask("play", playRequest(game, turnMs));
    if (document.extras.playing !== base) return false;
    this.#thinking.renew();
    this.#looking.renew();
    [this.play, this.hint, this.past] = [{ ...play, said: said ?? play.said }, null, null];
    this.#described = { game, turnMs };
    if (game !== base) this.#since = null;
    const isQuiet = game === base && play.result === (document.extras.derived ?? play).result;
    document.record(() => this.#transcribe(game, play), isQuiet);
    this.#context.attempt(this.#think());
    return true;
  }

  /**
   * Writes the game into the document. Details that the user has edited stay, until the game changes them.
   * @param {Game} game
   * @param {Play} play
   */
  #transcribe(game, { tree, players, position, result, manner }) {
    const { document } = this;
    const { black = players[0].name, white = players[1].name, opening = 0 } = tree ?? {};
    /** @type {Partial<Details>} */
    const derived = { black, white, result, manner, opening, opening_rule: game.terms.openingRule };
    const earlier = new Map(Object.entries(document.extras.derived ?? {}));
    document.describe(Object.fromEntries(Object.entries(derived).filter(([key, it]) => it !== earlier.get(key))));
    document.set("derived", derived);
    document.set("playing", game);
    follow(document, tree?.nodes ?? lineTo(position));
  }

  async #think() {
    const { game, play } = this;
    if (!this.#isDriving || !play?.engine_to_act) return;
    const signal = this.#thinking.renew();
    const request = { ...playRequest(game, this.#turnMs), think: true, time: THINKING_SECONDS };
    const pause = new Promise((resolve) => setTimeout(resolve, game.clock ? 0 : SHORTEST_REPLY_MS));
    const [{ acts, said }] = await Promise.all([this.#context.engine.ask("play", request, signal), pause]);
    const words = acts.slice(game.acts.length);
    await this.#acting.run(async () => {
      if (!signal.aborted && game === this.game && words.length > 0) await this.#add(words, said);
    });
  }
}
