// The page's words for what the engine tells it.

/** @import { Score, Setting, Side } from "../engine/types.js" */

import { sizeOf } from "./points.js";

const UNKNOWN_LENGTH = 500;

export const GAME_NAMES = { gomoku: "Gomoku", tictactoe: "Tic-tac-toe", connect4: "Connect Four" };

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(text: string) => string} */
export const sentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(setting: Setting, side: string) => string} */
export function sideName({ game }, side) {
  if (game === "tictactoe") return side === "black" ? "X" : "O";
  return capital(side);
}

/** @type {(setting: Setting) => string} */
export function describeSetting(setting) {
  const { width, height } = sizeOf(setting);
  return `${setting.rule ? capital(setting.rule) : GAME_NAMES[setting.game]} ${width}×${height}`;
}

/** @type {(setting: Setting, result: string) => string} */
export const describeResult = (setting, result) => (result === "draw" ? "Draw" : `${sideName(setting, result)} wins`);

/**
 * The winner's moves in a proof of this many plies, or null for a stored proof of unknown length.
 * @type {(proven: number) => number | null}
 */
export const movesToEnd = (proven) => (Math.abs(proven) < UNKNOWN_LENGTH ? Math.ceil(Math.abs(proven) / 2) : null);

/**
 * A win chance, or the moves to a proven end.
 * @type {(score: Score) => string}
 */
export function describeScore({ proven, win_chance }) {
  if (!proven) return `${Math.round(win_chance * 100)}%`;
  const [result, moves] = [proven > 0 ? "Win" : "Loss", movesToEnd(proven)];
  return moves === null ? result : `${result} in ${moves}`;
}

/** @type {(score: Score, side: Side) => number} */
export const blacksChance = ({ win_chance }, side) => (side === "black" ? win_chance : 1 - win_chance);

export const compactly = new Intl.NumberFormat("en", { notation: "compact" }).format;
