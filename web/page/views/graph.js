// Black's win chance over a game. The list of moves beside it has the same for keys and screen readers.

/** @import { ReviewedMove } from "../engine/types.js" */
/** @import { View } from "./dom.js" */

import { blacksChance } from "../state/words.js";
import { h } from "./dom.js";

const [WIDTH, HEIGHT, EDGE] = [360, 100, 6];

/**
 * @param {ReviewedMove[]} moves Those that are known so far.
 * @param {number} count All the moves of the game.
 * @param {number} current
 * @param {(number: number) => void} choose
 * @returns {View}
 */
export function graph(moves, count, current, choose) {
  /** @type {(number: number) => number} */
  const x = (number) => EDGE + ((WIDTH - 2 * EDGE) * (number - 1)) / Math.max(count - 1, 1);
  /** @type {(move: ReviewedMove) => number} */
  const y = ({ score, side }) => EDGE + (HEIGHT - 2 * EDGE) * (1 - blacksChance(score, side));
  const [first, last] = [moves[0], moves.at(-1)];
  const left = first && first.number > 1 ? x(first.number) : 0;
  const curve = moves.map((move) => `L${x(move.number)} ${y(move)}`).join("");
  const onclick = (/** @type {MouseEvent} */ event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const share = (((event.clientX - box.left) / box.width) * WIDTH - EDGE) / (WIDTH - 2 * EDGE);
    choose(Math.min(Math.max(Math.round(share * (count - 1)) + 1, 1), count));
  };
  const label = `Black's win chance, known for ${moves.length} of ${count} moves`;
  return h(
    "svg",
    { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label, onclick },
    first &&
      last && [
        h("rect", { class: "white", x: left, width: WIDTH - left, height: HEIGHT }),
        h("path", { class: "black", d: `M${left} ${HEIGHT}V${y(first)}${curve}H${WIDTH}V${HEIGHT}z` }),
      ],
    h("path", { class: "even", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    current > 0 && h("path", { class: "current", d: `M${x(current)} 0V${HEIGHT}` }),
    moves.map((move) => move.fault && h("circle", { class: move.fault, cx: x(move.number), cy: y(move), r: 4 })),
  );
}
