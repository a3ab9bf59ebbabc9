// Small things that last: the user's choices, and where each tab was.

/** @import { Setting } from "../engine/types.js" */

/**
 * How a game begins. With no `level`, two people play.
 * @typedef {{
 *   setting: Setting, openingRule: string, level: string, side: "black" | "white" | "random", clock: string,
 *   name: string,
 * }} Terms
 */

/** @typedef {{mode?: string, game?: string, study?: string, path?: number[]}} Place */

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

// A browser may refuse storage altogether. The store then says so, and these go on without it.
/** @type {(area: "localStorage" | "sessionStorage", key: string) => object | null} */
function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(`pentad.v1.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(area: "localStorage" | "sessionStorage", key: string, value: object) => void} */
function remember(area, key, value) {
  try {
    window[area].setItem(`pentad.v1.${key}`, JSON.stringify(value));
  } catch {}
}

export class Preferences {
  /** @type {Choices} */
  now = { ...DEFAULTS, ...recall("localStorage", "choices") };
  /**
   * A new tab begins where the last one was.
   * @type {Place}
   */
  place = recall("sessionStorage", "place") ?? recall("localStorage", "place") ?? {};

  /**
   * Changes some choices. Those that another tab has stored meanwhile stay stored.
   * @param {(choices: Choices) => Partial<Choices>} change
   */
  update(change) {
    const stored = { ...DEFAULTS, ...recall("localStorage", "choices") };
    const changes = change(stored);
    this.now = { ...this.now, ...changes };
    remember("localStorage", "choices", { ...stored, ...changes });
  }

  /** @param {Place} place */
  moveTo(place) {
    if (JSON.stringify(place) === JSON.stringify(this.place)) return;
    this.place = place;
    remember("sessionStorage", "place", place);
    remember("localStorage", "place", place);
  }
}
