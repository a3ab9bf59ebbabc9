// Turns the documents of version 1 of the store into those of version 2.

/** @import { Change, Stored } from "./database.js" */

import { parseClock } from "./preferences.js";
import { keyOfPuzzle, PUZZLES } from "./puzzle-set.js";
import { lineTree } from "./tree.js";

/** @type {(stored: Stored) => Change} */
export function upgrade({ header: { id, kind, title, summary, saved }, body }) {
  const label = { kind, title, summary: summary.replace(" 1 stones", " 1 stone"), saved };
  if (kind === "study") return { id, label, body, writes: [] };
  if (kind === "puzzles") {
    // Each tab could have a set of its own, and they become one.
    const writes = body.puzzles.map((/** @type {{sgf: string}} */ value, /** @type {number} */ place) => {
      return { key: `puzzle ${keyOfPuzzle(value)}`, value, time: saved + place };
    });
    return { id: PUZZLES, label, body: {}, writes };
  }
  const { terms, start, acts, left } = body;
  // A person could have the name that seats the engine.
  const [first, last] = [body.players.indexOf("engine"), body.players.lastIndexOf("engine")];
  const engine = terms.side === "white" ? first : last;
  const players = body.players.map((/** @type {string} */ name, /** @type {number} */ seat) => {
    return { name, engine: seat === engine };
  });
  // The times of its moves are not known, so the clocks begin with what was left.
  const clock = terms.clock ? { ...parseClock(terms.clock), ...(left && { start_ms: left.map(Math.round) }) } : null;
  const playing = { terms, players, start, acts, clock, spent: acts.map(() => null) };
  return { id, label, body: { tree: lineTree(terms.setting, [{}]), playing }, writes: [] };
}
