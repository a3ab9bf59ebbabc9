// The board as a control: a grid of cells over the picture, for the mouse, touch, keys and screen readers.

/** @import { Side } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Content, View } from "./dom.js" */
/** @import { Scene } from "./drawing.js" */

import { columnOf, moveName, pointAt, rowOf, sizeOf } from "../state/points.js";
import { describeSetting, sideName } from "../state/words.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { drawing, marginOf, ratioOf, times } from "./drawing.js";

/**
 * @typedef {object} Controls
 * @property {((point: string) => unknown) | false} [choose] Without it the board takes no input.
 * @property {Side | null} [ghost] The stone that a choice would place.
 * @property {boolean} [isExact] Whether a cell stands for itself in Connect Four too, and not for its column.
 * @property {(point: string | null) => void} [hover]
 */

/** A finger covers several cells that are narrower than this, so a first tap on one only aims. */
const FINGER_PIXELS = 40;
/** On a phone, a board with more cells a side than this has such cells. */
const FINGER_CELLS = 7;
const STEPS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
  ["Home", [-99, 0]],
  ["End", [99, 0]],
  ["PageUp", [0, 99]],
  ["PageDown", [0, -99]],
]);

/** @type {{hovered: string | null, tapped: string | null, focused: string, isTouch: boolean, scene: string}} */
const pointer = { hovered: null, tapped: null, focused: "", isTouch: false, scene: "" };

/** @type {(event: Event) => string | null} */
const cellOf = (event) => /** @type {HTMLElement} */ (event.target).dataset.point ?? null;

/** @type {(scene: Scene) => (point: string) => string} */
function describer({ position, candidates = [], offers = [], advised = [], marks = {}, labels = {}, flags = {} }) {
  const stones = new Map(position.stones.map((stone) => [stone.point, stone]));
  return (point) => {
    const [stone, candidate] = [stones.get(point), candidates.find((it) => it.point === point)];
    const facts = [
      position.landings ? `column ${columnOf(point) + 1}, row ${rowOf(point) + 1}` : point,
      stone && `${sideName(position, stone.side)} ${stone.number ?? ""}`.trim(),
      point === position.last && "last move",
      position.forbidden[point] && `forbidden: ${position.forbidden[point]}`,
      candidate && `candidate ${candidate.text}`,
      offers.includes(point) && "offered",
      advised.includes(point) && "suggested",
      marks[point] ?? labels[point],
      flags[point],
    ];
    return facts.filter(Boolean).join(", ");
  };
}

/** @type {(app: App, scene: Scene, controls: Controls) => Content} */
export function board(app, scene, { choose, ghost = null, isExact, hover }) {
  const { position } = scene;
  const size = sizeOf(position);
  const { width, height } = size;
  const margin = marginOf(size) / 100;

  // An aim holds only for the position in which it was taken.
  const identity = `${app.mode} ${position.size} ${position.last} ${position.stones.length}`;
  if (pointer.scene !== identity) Object.assign(pointer, { scene: identity, tapped: null });
  /** @type {(point: string) => boolean} */
  const isOnBoard = (point) => point !== "" && columnOf(point) < width && rowOf(point) < height;
  if (!isOnBoard(pointer.focused)) pointer.focused = pointAt(width >> 1, height >> 1);
  /** @type {(point: string) => string} */
  const target = (point) => (!isExact && position.landings?.find((it) => columnOf(it) === columnOf(point))) || point;

  /** @type {(point: string) => void} */
  const commit = (point) => {
    pointer.tapped = null;
    if (!choose) return;
    app.attempt((async () => choose(point))());
  };
  /** @type {(point: string | null) => void} */
  const aimAt = (point) => {
    pointer.hovered = point;
    hover?.(point && target(point));
    app.changed();
  };

  const handlers = {
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      pointer.isTouch = event.pointerType === "touch";
    },
    // A click leaves the focus where it is, so that the arrow keys go on stepping through the game.
    onmousedown: (/** @type {MouseEvent} */ event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    },
    onpointerover: (/** @type {PointerEvent} */ event) => {
      if (event.pointerType !== "touch") aimAt(cellOf(event));
    },
    onpointerleave: () => aimAt(null),
    onclick: (/** @type {MouseEvent} */ event) => {
      const cell = cellOf(event);
      if (!cell) return;
      const isSmall = /** @type {HTMLElement} */ (event.target).offsetWidth < FINGER_PIXELS;
      if (!pointer.isTouch || !isSmall || pointer.tapped === target(cell)) return commit(target(cell));
      pointer.tapped = choose ? target(cell) : null;
      app.changed();
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      const [cell, [right, up] = []] = [cellOf(event), STEPS.get(event.key)];
      if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
      if (right !== undefined && up !== undefined) {
        /** @type {(place: number, count: number) => number} */
        const within = (place, count) => Math.min(Math.max(place, 0), count - 1);
        pointer.focused = pointAt(within(columnOf(cell) + right, width), within(rowOf(cell) + up, height));
        /** @type {HTMLElement} */ (document.querySelector(`[data-point=${pointer.focused}]`)).focus();
        aimAt(pointer.focused);
      } else if (event.key === "Enter" || event.key === " ") commit(target(cell));
      else return;
      event.preventDefault();
    },
  };

  const describe = describer(scene);
  /** @type {(point: string) => View} */
  const cell = (point) => {
    const tabindex = point === pointer.focused ? 0 : -1;
    const title = position.forbidden[point] && `Forbidden: ${position.forbidden[point]}`;
    return h("div", { role: "gridcell", "data-point": point, "aria-label": describe(point), tabindex, title });
  };
  const rows = times(height, (y) =>
    h(
      "div",
      { role: "row" },
      times(width, (x) => cell(pointAt(x, height - 1 - y))),
    ),
  );

  const { tapped, hovered } = pointer;
  const aim = tapped ?? (hovered && isOnBoard(hovered) ? target(hovered) : null);
  const [outerWidth, outerHeight] = [width + 2 * margin, height + 2 * margin];
  const inset = `inset: ${(100 * margin) / outerHeight}% ${(100 * margin) / outerWidth}%`;
  const label = `Board, ${describeSetting(position)}`;
  const grid = { role: "grid", "aria-label": label, style: inset, "data-repeats": tapped !== null, ...handlers };
  const name = tapped ? ` ${isExact ? tapped : moveName(position, tapped)}` : "";
  return [
    h(
      "div",
      { class: "stage", style: `--ratio: ${ratioOf(size)}` },
      h(
        "div",
        { class: `board ${position.game}${choose ? " live" : ""}${tapped ? " aiming" : ""}` },
        drawing(scene, aim, choose ? ghost : null),
        h("div", grid, rows),
      ),
    ),
    (Math.max(width, height) > FINGER_CELLS || tapped) &&
      button(`Confirm${name}`, () => tapped && commit(tapped), { class: "primary confirm", off: !tapped }),
  ];
}
