// The two sets of puzzles: the starter set, and those found in the user's own games.

/** @import { Puzzle as FoundPuzzle } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Header } from "./store.js" */

import { Latest } from "../engine/client.js";
import { Exercise } from "./exercise.js";
import { Autosave } from "./autosave.js";
import { playRequest } from "./match.js";
import { moveName } from "./points.js";
import { endOf, lineTree, link, pathTo } from "./tree.js";
import { counted } from "./words.js";

/** @typedef {Pick<FoundPuzzle, "difficulty" | "sgf">} Puzzle */
/**
 * What is stored. `searched` has the revision of each document that has been searched for puzzles.
 * @typedef {{puzzles: Puzzle[], searched: Record<string, number>}} PuzzlesBody
 */

/**
 * A puzzle is known by its diagram, so that it stays solved when a set changes.
 * @type {(puzzle: Puzzle) => string}
 */
const keyOf = ({ sgf }) => (sgf.match(/A[BW](\[\w+\]\s*)+/g) ?? []).join("").replace(/\W/g, "");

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
  /** @type {PuzzlesBody} */
  #own = { puzzles: [], searched: {} };
  /** @type {Autosave | undefined} */
  #autosave;
  #context;
  #opening = new Latest();
  #finding = new Latest();

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  get list() {
    const all = this.source === "own" ? this.#own.puzzles : this.#starter;
    return all.filter(({ difficulty }) => !this.difficulty || difficulty === this.difficulty);
  }

  /** @param {Puzzle} puzzle */
  isSolved = (puzzle) => this.#context.preferences.now.solved.includes(keyOf(puzzle));

  async resume() {
    if (this.#starter.length === 0) {
      const lines = (await (await fetch("puzzles.jsonl")).text()).trim().split("\n");
      this.#starter = lines.map((line) => JSON.parse(line)).sort((a, b) => a.difficulty - b.difficulty);
    }
    if (!this.exercise?.position) await this.choose({});
  }

  pause() {
    this.exercise?.stop();
    this.#finding.renew();
    this.progress = "";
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
    this.index = (index + list.length) % list.length || 0;
    const puzzle = list[this.index];
    this.exercise = puzzle ? await this.#set(puzzle, signal) : null;
  }

  /** Searches each game and study that is new or has changed. */
  async findInOwnGames() {
    const [signal, { engine, store, changed, tell }] = [this.#finding.renew(), this.#context];
    const autosave = await this.#loadOwn();
    const { puzzles, searched } = this.#own;
    const before = puzzles.length;
    const fresh = (await store.list()).filter((it) => it.kind !== "puzzles" && searched[it.id] !== it.revision);
    for (const [done, header] of fresh.entries()) {
      this.progress = `Searching game ${done + 1} of ${fresh.length}…`;
      changed();
      const tree = await this.#mainLineOf(header);
      const found = tree ? await engine.ask("puzzles", { tree }, signal).catch(() => signal.throwIfAborted()) : null;
      for (const { difficulty, sgf } of found?.puzzles ?? []) {
        if (!puzzles.some((it) => keyOf(it) === keyOf({ difficulty, sgf }))) puzzles.push({ difficulty, sgf });
      }
      searched[header.id] = header.revision;
      autosave.save();
    }
    this.progress = "";
    tell(`Found ${counted(puzzles.length - before, "new puzzle")} in ${counted(fresh.length, "new game")}.`);
    await this.choose({ source: "own", difficulty: 0 });
  }

  /**
   * @param {Puzzle} puzzle
   * @param {AbortSignal} signal
   */
  async #set(puzzle, signal) {
    const { engine, preferences } = this.#context;
    const { tree } = await engine.ask("read", { record: puzzle.sgf }, signal);
    const [diagram = {}, ...solution] = tree.nodes;
    const exercise = new Exercise(this.#context, lineTree(tree, [diagram]), {
      task: diagram.comment ?? "Find the win.",
      solution: solution.map(({ point = "" }) => moveName(tree, point)),
      isRight: ({ proven }) => proven !== null && proven < 0,
      solved: () => preferences.update(({ solved }) => ({ solved: [...new Set([...solved, keyOf(puzzle)])] })),
    });
    await exercise.begin();
    signal.throwIfAborted();
    return exercise;
  }

  async #loadOwn() {
    if (this.#autosave) return this.#autosave;
    const { store } = this.#context;
    const newest = (await store.list()).find(({ kind }) => kind === "puzzles");
    const stored = newest && (await store.read(newest.id));
    this.#own = stored?.body ?? this.#own;
    this.#autosave = new Autosave(this.#context, stored?.header ?? null, () => ({
      label: { kind: "puzzles", title: "Puzzles", summary: counted(this.#own.puzzles.length, "puzzle") },
      body: this.#own,
    }));
    return this.#autosave;
  }

  /** @param {Header} header */
  async #mainLineOf({ id, kind }) {
    const { engine, store } = this.#context;
    const body = (await store.read(id))?.body;
    if (!body) return null;
    if (kind === "game") return (await engine.ask("play", playRequest(body, body.acts))).tree;
    const line = pathTo(endOf(link(body.tree.nodes))).map(({ fields }) => fields);
    return lineTree(body.tree, line);
  }
}
