// How well black stands over a game, in a review and in the viewer of a tournament's report.
// Beside it, both have the same in words, for keys and screen readers.

/** @import { View } from "./dom.js" */

import { h } from "./dom.js";

const [WIDTH, HEIGHT, EDGE] = [360, 100, 6];
/** The room for the scale at the left, and for the numbers of moves below. */
const [SIDE, FOOT] = [34, 16];

/** @typedef {{number: number, value: number, dot?: string | null}} Point The value is from 0 to 1; `dot` is a class. */

/**
 * @param {object} chart
 * @param {string} chart.label
 * @param {Point[]} chart.points
 * @param {boolean} [chart.isFilled] Whether a curve through the points parts black from white.
 * @param {string[]} [chart.scale] What the top, the middle and the bottom stand for.
 * @param {number} chart.count All the moves of the game.
 * @param {number} chart.current
 * @param {(number: number) => void} chart.choose
 * @returns {View}
 */
export function graph({ label, points, isFilled, scale = [], count, current, choose }) {
  /** @type {(number: number) => number} */
  const x = (number) => EDGE + ((WIDTH - 2 * EDGE) * (number - 1)) / Math.max(count - 1, 1);
  /** @type {(point: Point) => number} */
  const y = ({ value }) => EDGE + (HEIGHT - 2 * EDGE) * (1 - value);
  const side = scale.length > 0 ? SIDE : 0;
  const gap = [1, 2, 5, 10, 20, 50].find((it) => count / it <= 10) ?? 100;
  const numbers = Array.from({ length: Math.floor(count / gap) }, (_, place) => (place + 1) * gap);
  const first = isFilled && points[0];
  const left = first && first.number > 1 ? x(first.number) : 0;
  const curve = points.map((point) => `L${x(point.number)} ${y(point)}`).join("");
  const onclick = (/** @type {MouseEvent} */ event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const share = (((event.clientX - box.left) / box.width) * (WIDTH + side) - side - EDGE) / (WIDTH - 2 * EDGE);
    choose(Math.min(Math.max(Math.round(share * (count - 1)) + 1, 1), count));
  };
  return h(
    "svg",
    {
      class: "graph",
      viewBox: `${-side} 0 ${WIDTH + side} ${HEIGHT + FOOT}`,
      role: "img",
      "aria-label": label,
      onclick,
    },
    first && [
      h("rect", { class: "white", x: left, width: WIDTH - left, height: HEIGHT }),
      h("path", { class: "black", d: `M${left} ${HEIGHT}V${y(first)}${curve}H${WIDTH}V${HEIGHT}z` }),
    ],
    scale.map((text, place) => h("text", { class: "scale", x: -3, y: 11 + place * 42 }, text)),
    numbers.map((number) => h("text", { x: Math.min(x(number), WIDTH - 10), y: HEIGHT + 12 }, number)),
    h("path", { class: "even", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    current > 0 && h("path", { class: "current", d: `M${x(current)} 0V${HEIGHT}` }),
    points.map((point) => point.dot && h("circle", { class: point.dot, cx: x(point.number), cy: y(point), r: 4 })),
  );
}
