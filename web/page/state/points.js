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

/**
 * A symmetry from 0 to 3 is so many quarter turns clockwise, or half turns if the board is not square. With 4 more,
 * a mirror image comes first.
 * @type {(setting: Setting, symmetry?: number, isInverse?: boolean) => (point: string) => string}
 */
export function imageUnder(setting, symmetry = 0, isInverse = false) {
  const { width, height } = sizeOf(setting);
  // A mirror image with any turn is its own inverse.
  const turns = isInverse && symmetry < 4 ? (4 - symmetry) % 4 : symmetry % 4;
  return (point) => {
    let [x, y] = [symmetry < 4 ? columnOf(point) : width - 1 - columnOf(point), rowOf(point)];
    for (let turn = 0; turn < turns; turn++)
      [x, y] = width === height ? [y, width - 1 - x] : [width - 1 - x, height - 1 - y];
    return pointAt(x, y);
  };
}

/** @type {(symmetry?: number) => number} */
export const rotated = (symmetry = 0) => (symmetry & 4) + ((symmetry + 1) % 4);

/** @type {(symmetry?: number) => number} */
export const mirrored = (symmetry = 0) => (~symmetry & 4) + ((8 - symmetry) % 4);
