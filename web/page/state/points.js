// The geometry of points. Columns count from the left and rows from the bottom, both from 0.

/** @import { Position, Setting, Side } from "../engine/types.js" */

/** @typedef {{width: number, height: number}} Size */

/** @type {(setting: Setting) => Size} */
export function sizeOf({ size }) {
  const [width = 0, height = width] = size.split("x").map(Number);
  return { width, height };
}

/** @type {(setting: Setting) => Setting} */
export function settingOf({ game, size, rule, win_length }) {
  return { game, size, ...(rule ? { rule } : {}), ...(win_length ? { win_length } : {}) };
}

/** @type {(column: number, row: number) => string} */
export const pointAt = (column, row) => `${String.fromCharCode(97 + column)}${row + 1}`;

/** @type {(point: string) => number} */
export const columnOf = (point) => point.charCodeAt(0) - 97;

/** @type {(point: string) => number} */
export const rowOf = (point) => Number(point.slice(1)) - 1;

/** @type {(side: Side) => Side} */
export const opposite = (side) => (side === "black" ? "white" : "black");

/**
 * A move as the engine names it, which in Connect Four is its column.
 * @type {(setting: Setting, point: string) => string}
 */
export const moveName = ({ game }, point) => (game === "connect4" ? String(columnOf(point) + 1) : point);

/**
 * The points on which a line of moves from this position falls.
 * @type {(position: Position, moves: string[]) => string[]}
 */
export function pointsOfLine({ landings }, moves) {
  if (!landings) return moves;
  const rows = new Map(landings.map((point) => [columnOf(point), rowOf(point)]));
  return moves.map((move) => {
    const column = Number(move) - 1;
    const row = rows.get(column) ?? 0;
    rows.set(column, row + 1);
    return pointAt(column, row);
  });
}

/** @type {(setting: Setting) => (point: string) => string} */
export function mirroring(setting) {
  const { width } = sizeOf(setting);
  return (point) => pointAt(width - 1 - columnOf(point), rowOf(point));
}

/**
 * A quarter turn clockwise, or a half turn if the board is not square.
 * @type {(setting: Setting) => (point: string) => string}
 */
export function rotation(setting) {
  const { width, height } = sizeOf(setting);
  if (width === height) return (point) => pointAt(rowOf(point), width - 1 - columnOf(point));
  return (point) => pointAt(width - 1 - columnOf(point), height - 1 - rowOf(point));
}
