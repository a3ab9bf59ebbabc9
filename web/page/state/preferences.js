// Small things that last: the user's choices, and where each tab was.

/** @import { Setting } from "../engine/types.js" */

import { recall, remember } from "./storage.js";

/**
 * How a game begins. With no `level`, two people play.
 * @typedef {{
 *   setting: Setting, openingRule: string, level: string, side: "black" | "white" | "random", clock: string,
 *   name: string,
 * }} Terms
 */

/**
 * @typedef {{
 *   mode?: string, game?: string, study?: string, node?: string, followsGame?: boolean, collection?: string,
 *   puzzles?: {source: "starter" | "own", difficulty: number},
 * }} Place
 */

/** @type {Terms} */
const FIRST_TERMS = {
  setting: { game: "gomoku", rule: "freestyle", size: "15x15" },
  openingRule: "",
  level: "casual",
  side: "black",
  clock: "",
  name: "",
};

const DEFAULTS = {
  terms: FIRST_TERMS,
  theme: "",
  showsNumbers: false,
  isAnalysing: true,
  lines: 3,
  /** @type {string[]} */
  solved: [],
};

/** @typedef {typeof DEFAULTS} Choices */

/**
 * The engine's fields for minutes and seconds of increment, such as `5+3`.
 * @type {(control: string) => {start_ms: number[], increment_ms: number}}
 */
export function parseClock(control) {
  const [minutes = 0, seconds = 0] = control.split("+").map(Number);
  return { start_ms: [minutes * 60_000, minutes * 60_000], increment_ms: seconds * 1000 };
}

export class Preferences {
  /** @type {Choices} */
  now = { ...DEFAULTS, ...recall("localStorage", "v1.choices") };
  /**
   * A new tab begins where the last one was.
   * @type {Place}
   */
  place = recall("sessionStorage", "v1.place") ?? recall("localStorage", "v1.place") ?? {};

  /**
   * Changes some choices. Those that another tab has stored meanwhile stay stored.
   * @param {(choices: Choices) => Partial<Choices>} change
   */
  update(change) {
    const stored = { ...DEFAULTS, ...recall("localStorage", "v1.choices") };
    const changes = change(stored);
    this.now = { ...this.now, ...changes };
    remember("localStorage", "v1.choices", { ...stored, ...changes });
  }

  /** @param {Place} place */
  moveTo(place) {
    if (JSON.stringify(place) === JSON.stringify(this.place)) return;
    this.place = place;
    remember("sessionStorage", "v1.place", place);
    remember("localStorage", "v1.place", place);
  }
}
