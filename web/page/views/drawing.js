// The board as a picture. A cell is 100 units wide. The viewer of a tournament's report draws with it too.

/** @import { Position, Side, Stone } from "../engine/types.js" */
/** @import { Size } from "../state/points.js" */
/** @import { Content, View } from "./dom.js" */

import { columnOf, opposite, pointAt, rowOf, sizeOf } from "../state/points.js";
import { h } from "./dom.js";

/**
 * What is drawn besides the position.
 * @typedef {object} Scene
 * @property {Position} position
 * @property {boolean} [showsNumbers]
 * @property {boolean} [countsFromTop] Whether the top row is labelled 1. The names of points stay as they are.
 * @property {{point: string, text: string, isBest: boolean}[]} [candidates]
 * @property {string[]} [preview] A line of points ahead of the position.
 * @property {string[]} [branches] The moves that the tree has from here.
 * @property {string[]} [allowed] The only points on which a stone may go.
 * @property {string[]} [offers]
 * @property {string[]} [advised]
 * @property {string} [faulted] The stone that was a mistake.
 * @property {Record<string, "lost" | "open" | "holds" | "excluded" | "wrong" | "undecided">} [flags] Of moves.
 * @property {Record<string, string>} [marks]
 * @property {Record<string, string>} [labels]
 */

const SHAPES = new Map([
  ["triangle", "M0-26L24 17H-24z"],
  ["square", "M-20-20h40v40h-40z"],
  ["circle", "M0-23a23 23 0 1 0 .01 0z"],
  ["cross", "M-19-19L19 19M19-19L-19 19"],
]);

/** They differ in shape, as well as in colour. */
const FLAGS = {
  lost: "M-12-12L12 12M12-12L-12 12",
  open: "M0-15a15 15 0 1 0 .01 0z",
  holds: "M-24 2L-7 20 25-20",
  excluded: "M0-30a30 30 0 1 0 .01 0zM-21-21L21 21",
  wrong: "M-26-26L26 26M26-26L-26 26",
  undecided: "M-16-14a16 16 0 1 1 16 16v8M0 28v1",
};

/**
 * The margin holds the coordinates, whose letters keep their size on the screen whatever the board's.
 * @type {(size: Size) => number}
 */
export const marginOf = ({ width, height }) => Math.max(width, height) * 3.6 + 4;

/**
 * The picture's width over its height.
 * @type {(size: Size) => number}
 */
export const ratioOf = (size) => (size.width * 50 + marginOf(size)) / (size.height * 50 + marginOf(size));

/** @type {(size: Size, point: string) => string} */
const translate = ({ height }, point) =>
  `translate(${columnOf(point) * 100 + 50} ${(height - rowOf(point)) * 100 - 50})`;

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @type {(id: string, ...colours: string[]) => View} */
function shading(id, ...colours) {
  const stops = colours.map((colour, index) =>
    h("stop", { offset: index / (colours.length - 1), "stop-color": colour }),
  );
  return h("radialGradient", { id, cx: 0.36, cy: 0.3, r: 0.8 }, stops);
}

/** @type {(position: Position, size: Size) => Content} */
function grid({ game }, size) {
  const { width, height } = size;
  if (game === "connect4") {
    const points = times(width * height, (cell) => pointAt(cell % width, Math.floor(cell / width)));
    return points.map((point) => h("circle", { class: "hole", r: 41, transform: translate(size, point) }));
  }
  if (game === "tictactoe") {
    const columns = times(width - 1, (x) => `M${x * 100 + 100} 6V${height * 100 - 6}`);
    const rows = times(height - 1, (y) => `M6 ${y * 100 + 100}H${width * 100 - 6}`);
    return h("path", { class: "bars", d: [...columns, ...rows].join("") });
  }
  const columns = times(width, (x) => `M${x * 100 + 50} 50V${height * 100 - 50}`);
  const rows = times(height, (y) => `M50 ${y * 100 + 50}H${width * 100 - 50}`);
  const corners = [3, width - 4].flatMap((x) => [3, height - 4].map((y) => pointAt(x, y)));
  const centre = width % 2 && height % 2 ? [pointAt(width >> 1, height >> 1)] : [];
  const stars = [...(Math.min(width, height) > 10 ? corners : []), ...centre];
  return [
    h("path", { class: "lines", d: [...columns, ...rows].join("") }),
    h("rect", { class: "edge", x: 50, y: 50, width: width * 100 - 100, height: height * 100 - 100 }),
    stars.map((point) => h("circle", { class: "star", r: 9, transform: translate(size, point) })),
  ];
}

/** @type {(scene: Scene, size: Size, aim: string | null) => View} */
function coordinates({ position, countsFromTop }, size, aim) {
  const margin = marginOf(size);
  /** @type {(text: string | number, x: number, y: number, isAimed: boolean) => View} */
  const label = (text, x, y, isAimed) => h("text", { x, y, class: isAimed && "aimed" }, text);
  const columns = times(size.width, (x) => {
    const name = position.game === "connect4" ? x + 1 : pointAt(x, 0).charAt(0);
    return label(name, x * 100 + 50, size.height * 100 + margin * 0.4, aim !== null && columnOf(aim) === x);
  });
  const rows = times(position.game === "connect4" ? 0 : size.height, (y) =>
    label(
      countsFromTop ? size.height - y : y + 1,
      -margin * 0.46,
      (size.height - y) * 100 - 50,
      aim !== null && rowOf(aim) === y,
    ),
  );
  return h("g", { class: "coordinates", "font-size": margin * 0.68 }, columns, rows);
}

/** @type {(position: Position, side: Side) => Content} */
function piece({ game }, side) {
  if (game === "tictactoe") {
    return h("path", {
      class: "sign",
      d: side === "black" ? "M-25-25L25 25M25-25L-25 25" : "M0-28a28 28 0 1 0 .01 0z",
    });
  }
  if (game === "connect4") return [h("circle", { class: "body", r: 41 }), h("circle", { class: "rim", r: 30 })];
  return [h("circle", { class: "shadow", cx: 3, cy: 5, r: 46 }), h("circle", { class: "body", r: 46 })];
}

/** @type {(scene: Scene, aim: string | null, ghost: Side | null) => View} */
export function drawing(scene, aim, ghost) {
  const { position, preview = [], marks = {}, labels = {} } = scene;
  const size = sizeOf(position);
  const margin = marginOf(size);
  const [width, height] = [size.width * 100 + 2 * margin, size.height * 100 + 2 * margin];
  const sides = new Map(position.stones.map(({ point, side }) => [point, side]));
  /** @type {(point: string, kind: string, ...content: Content[]) => View} */
  const at = (point, kind, ...content) =>
    h("g", { key: `${kind} ${point}`, class: kind, transform: translate(size, point) }, ...content);
  /** @type {(point: string) => string} */
  const ink = (point) => `ink on-${sides.get(point) ?? "board"}`;

  /** @type {(stone: Stone) => View} */
  const stone = ({ point, side, number }) => {
    const [isLast, isMarked] = [point === position.last, point in marks || point in labels];
    const caption = scene.showsNumbers && number ? h("text", { class: isLast && "last" }, number) : null;
    const dot = isLast && h("circle", { class: "last", r: position.game === "tictactoe" ? 4 : 11 });
    const fall = `--fall: ${(rowOf(point) - size.height) * 100}px`;
    return at(point, `stone ${side}`, h("g", { style: fall }, piece(position, side), !isMarked && (caption ?? dot)));
  };
  /** @type {(point: string, ply: number) => View} */
  const ahead = (point, ply) => {
    const side = ply % 2 ? opposite(position.to_move) : position.to_move;
    return at(point, `ahead ${side}`, piece(position, side), h("text", {}, ply + 1));
  };
  const advice = [
    (scene.candidates ?? []).map(({ point, text, isBest }) =>
      at(point, isBest ? "candidate best" : "candidate", h("circle", { r: 42 }), h("text", {}, text)),
    ),
    (scene.branches ?? []).map((point) => at(point, `branch ${position.to_move}`, h("circle", { r: 44 }))),
    (scene.advised ?? []).map((point) => at(point, "advised", h("circle", { r: 38 }))),
    Object.keys(position.forbidden).map((point) => at(point, "foul", h("path", { d: SHAPES.get("cross") }))),
  ];

  return h(
    "svg",
    { viewBox: `${-margin} ${-margin} ${width} ${height}`, "aria-hidden": "true" },
    h("defs", {}, shading("black", "#62656b", "#1f2023", "#08080a"), shading("white", "#fff", "#f3f1ea", "#c4c0b4")),
    h("g", {}, grid(position, size)),
    coordinates(scene, size, aim),
    (scene.allowed ?? []).map((point) => at(point, "allowed", h("circle", { r: 14 }))),
    position.stones.map(stone),
    position.winning_row.map((point) => at(point, "winning", h("circle", { r: 45 }))),
    scene.faulted && at(scene.faulted, "faulted", h("circle", { r: 46 })),
    (scene.offers ?? []).map((point, index) =>
      at(point, "offer", h("path", { d: "M0-44L44 0 0 44-44 0z" }), h("text", {}, String.fromCharCode(65 + index))),
    ),
    Object.entries(scene.flags ?? {}).map(([point, flag]) => at(point, `flag ${flag}`, h("path", { d: FLAGS[flag] }))),
    h("g", {}, ...(preview.length > 0 ? [preview.map(ahead)] : advice)),
    Object.entries(marks).map(([point, shape]) => at(point, `mark ${ink(point)}`, h("path", { d: SHAPES.get(shape) }))),
    Object.entries(labels).map(([point, text]) =>
      at(
        point,
        `label ${ink(point)}`,
        h("circle", { r: 34 }),
        h("text", { "font-size": text.length > 2 ? 34 : 54 }, text.slice(0, 5)),
      ),
    ),
    aim && ghost && !sides.has(aim) && preview.length === 0 && at(aim, `ghost ${ghost}`, piece(position, ghost)),
  );
}
