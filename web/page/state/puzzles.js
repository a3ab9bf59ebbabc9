// The two sets of puzzles: the starter set, and those found in the user's own games.

/** @import { Context } from "./context.js" */
/** @import { Puzzle } from "./puzzle-set.js" */

import { Document } from "./document.js";
import { Exercise } from "./exercise.js";
import { playRequest } from "./match.js";
import { moveName } from "./points.js";
import { keyOfPuzzle, PUZZLES } from "./puzzle-set.js";
import { Entry } from "./store.js";
import { Latest } from "./tasks.js";
import { endOf } from "./tree.js";
import { counted } from "./words.js";

/** Its keys are `puzzle KEY`, and `searched ID` with the main line in which puzzles were looked for. */
class OwnPuzzles extends Entry {
  /** @returns {Puzzle[]} */
  get list() {
    const writes = [...this.writes.values()].filter(({ key }) => key.startsWith("puzzle "));
    return writes.sort((one, other) => one.time - other.time).map(({ value }) => value);
  }

  /** @override */
  get label() {
    return { kind: /** @type {const} */ ("puzzles"), title: "Puzzles", summary: counted(this.list.length, "puzzle") };
  }

  /** @param {Record<string, unknown>} values */
  add(values) {
    const writes = Object.entries(values).map(([key, value]) => ({ key, value, time: this.store.now() }));
    this.merge(writes);
    this.save(writes);
    this.keep();
  }
}

export class Puzzles {
  /** @type {"starter" | "own"} */
  source = "starter";
  /** From 1 to 5, or 0 for all. */
  difficulty = 0;
  index = 0;
  /** @type {Exercise | null} */
  exercise = null;
  /** How far the search of the user's games has come, or nothing if none is under way. */
  progress = "";
  /** @type {Puzzle[]} */
  #starter = [];
  /** @type {OwnPuzzles | null} */
  #own = null;
  #context;
  #opening = new Latest();

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    Object.assign(this, context.preferences.place.puzzles);
  }

  get list() {
    const all = this.source === "own" ? (this.#own?.list ?? []) : this.#starter;
    return all.filter(({ difficulty }) => !this.difficulty || difficulty === this.difficulty);
  }

  /** @param {Puzzle} puzzle */
  isSolved = (puzzle) => this.#context.preferences.now.solved.includes(keyOfPuzzle(puzzle));

  async resume() {
    if (this.#starter.length === 0) {
      const lines = (await (await fetch("puzzles.jsonl")).text()).trim().split("\n");
      this.#starter = lines.map((line) => JSON.parse(line)).sort((a, b) => a.difficulty - b.difficulty);
    }
    if (!this.exercise) await this.choose({});
  }

  /**
   * Goes to the first unsolved puzzle of a list.
   * @param {{source?: "starter" | "own", difficulty?: number}} choice
   */
  async choose(choice) {
    Object.assign(this, choice);
    if (this.source === "own") await this.#loadOwn();
    const unsolved = this.list.findIndex((puzzle) => !this.isSolved(puzzle));
    await this.open(Math.max(unsolved, 0));
  }

  /** @param {number} index It wraps around. */
  async open(index) {
    const [signal, { list }] = [this.#opening.renew(), this];
    this.exercise?.stop();
    const place = (index + list.length) % list.length || 0;
    const puzzle = list[place];
    // The number changes with the board, and not before it.
    [this.index, this.exercise] = [place, puzzle ? await this.#set(puzzle, signal) : null];
  }

  /** Searches each game and study that is new or has changed. It goes on while other views are shown. */
  async findInOwnGames() {
    const { helper, store, changed, tell } = this.#context;
    this.progress = "Searching…";
    try {
      const own = await this.#loadOwn();
      const headers = (await store.list()).filter(({ kind, binned }) => !binned && ["game", "study"].includes(kind));
      let [searched, found] = [0, 0];
      for (const [done, { id }] of headers.entries()) {
        const tree = await this.#mainLineOf(id);
        const line = tree?.nodes.map(({ point }) => point).join("");
        if (!tree || own.writes.get(`searched ${id}`)?.value === line) continue;
        this.progress = `Searching game ${done + 1} of ${headers.length}…`;
        changed();
        // A line that the rules do not allow has no puzzles.
        const answer = await helper("review")
          .ask("puzzles", { tree })
          .catch(() => null);
        const all = (answer?.puzzles ?? []).map(({ difficulty, sgf }) => [
          `puzzle ${keyOfPuzzle({ sgf })}`,
          { difficulty, sgf },
        ]);
        const news = all.filter(([key]) => !own.writes.has(String(key)));
        own.add({ ...Object.fromEntries(news), [`searched ${id}`]: line });
        [searched, found] = [searched + 1, found + news.length];
      }
      tell(`Found ${counted(found, "new puzzle")} in ${counted(searched, "new game")}.`);
      if (found > 0 && (this.exercise?.state ?? "open") === "open") await this.choose({ source: "own", difficulty: 0 });
    } finally {
      this.progress = "";
    }
  }

  /**
   * @param {Puzzle} puzzle
   * @param {AbortSignal} signal
   */
  async #set(puzzle, signal) {
    const { engine, preferences } = this.#context;
    const request = { record: puzzle.sgf };
    const { tree } = await engine.ask("read", request, signal);
    const mainLine = tree.nodes.filter(({ parent }, place) => parent === place - 1);
    const exercise = new Exercise(this.#context, request, {
      task: tree.nodes[0]?.comment ?? "Find the win.",
      solution: mainLine.map(({ point = "" }) => moveName(tree, point)),
      solved: () => preferences.update(({ solved }) => ({ solved: [...new Set([...solved, keyOfPuzzle(puzzle)])] })),
    });
    await exercise.begin();
    signal.throwIfAborted();
    return exercise;
  }

  async #loadOwn() {
    const { store } = this.#context;
    const stored = this.#own ?? (await store.open(OwnPuzzles, PUZZLES));
    this.#own ??= stored ?? store.create(OwnPuzzles, {}, PUZZLES);
    return this.#own;
  }

  /** @param {string} id */
  async #mainLineOf(id) {
    const { engine, store } = this.#context;
    const document = await store.open(Document, id);
    const game = document?.extras.playing;
    return game ? (await engine.ask("play", playRequest(game))).tree : document?.lineTo(endOf(document.root));
  }
}
