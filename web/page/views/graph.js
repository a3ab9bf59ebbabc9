// How well black stands over a game, in a review and in the viewer of a tournament's report.
// Beside it, both have the same in words, for keys and screen readers.

/** @import { View } from "./dom.js" */

import { h } from "./dom.js";

const [WIDTH, HEIGHT, EDGE] = [360, 100, 6];

/** @typedef {{number: number, value: number, dot?: string | null}} Point The value is from 0 to 1; `dot` is a class. */

/**
 * @param {object} chart
 * @param {string} chart.label
 * @param {Point[]} chart.points
 * @param {boolean} [chart.isFilled] Whether a curve through the points parts black from white.
 * @param {number} chart.count All the moves of the game.
 * @param {number} chart.current
 * @param {(number: number) => void} chart.choose
 * @returns {View}
 */
export function graph({ label, points, isFilled, count, current, choose }) {
  /** @type {(number: number) => number} */
  const x = (number) => EDGE + ((WIDTH - 2 * EDGE) * (number - 1)) / Math.max(count - 1, 1);
  /** @type {(point: Point) => number} */
  const y = ({ value }) => EDGE + (HEIGHT - 2 * EDGE) * (1 - value);
  const first = isFilled && points[0];
  const left = first && first.number > 1 ? x(first.number) : 0;
  const curve = points.map((point) => `L${x(point.number)} ${y(point)}`).join("");
  const onclick = (/** @type {MouseEvent} */ event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const share = (((event.clientX - box.left) / box.width) * WIDTH - EDGE) / (WIDTH - 2 * EDGE);
    choose(Math.min(Math.max(Math.round(share * (count - 1)) + 1, 1), count));
  };
  return h(
    "svg",
    { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label, onclick },
    first && [
      h("rect", { class: "white", x: left, width: WIDTH - left, height: HEIGHT }),
      h("path", { class: "black", d: `M${left} ${HEIGHT}V${y(first)}${curve}H${WIDTH}V${HEIGHT}z` }),
    ],
    h("path", { class: "even", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    current > 0 && h("path", { class: "current", d: `M${x(current)} 0V${HEIGHT}` }),
    points.map((point) => point.dot && h("circle", { class: point.dot, cx: x(point.number), cy: y(point), r: 4 })),
  );
}
