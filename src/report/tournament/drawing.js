// Draws a game's board and its chart of scores. The page runs this file and then viewer.js as one module.

/**
 * A game, as `arena/replay.rs` writes it. Cells are numbered in reading order.
 * @typedef {object} Game
 * @property {number} number
 * @property {string} black
 * @property {string} white
 * @property {"black" | "white" | "draw"} result
 * @property {string} ending
 * @property {?string} date
 * @property {number} width
 * @property {number} height
 * @property {boolean} in_cells
 * @property {number} opening
 * @property {number[]} moves
 * @property {number[]} winning_row
 * @property {number[]} times_ms For the moves after the opening, as are the scores and the depths.
 * @property {(number | string | null)[]} scores
 * @property {(number | null)[]} depths
 */

const CHART = { width: 500, height: 90, margin: 6 };
/** The score that is drawn halfway to the chart's edge. Engines' scales differ, so none is cut off. */
const HALFWAY_SCORE = 300;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string | number} [text]
 * @returns {SVGElement}
 */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = String(text);
  return element;
}

/**
 * @param {number} x
 * @returns {string}
 */
function columnName(x) {
  return String.fromCharCode("a".charCodeAt(0) + x);
}

/**
 * @param {Game} game
 * @param {number} cell
 * @returns {string} The cell in pos notation, as `h8`.
 */
export function cellName(game, cell) {
  return columnName(cell % game.width) + (Math.floor(cell / game.width) + 1);
}

/**
 * @param {Element} svg
 * @param {Game} game
 * @param {number} shown How many moves are on the board.
 */
export function drawBoard(svg, game, shown) {
  const { width, height } = game;
  const area = { x: -1.3, y: -1.3, width: width + 1.1, height: height + 1.1 };
  const edge = game.in_cells ? 0.5 : 0;
  const parts = [shape("rect", { class: "wood", rx: 0.15, ...area })];
  let lines = "";
  for (let x = -edge; x < width; x++) lines += `M${x} ${-edge}V${height - 1 + edge}`;
  for (let y = -edge; y < height; y++) lines += `M${-edge} ${y}H${width - 1 + edge}`;
  parts.push(shape("path", { class: "grid", d: lines }));
  for (let x = 0; x < width; x++) parts.push(shape("text", { x, y: -0.9 }, columnName(x)));
  for (let y = 0; y < height; y++) parts.push(shape("text", { x: -0.9, y }, y + 1));

  game.moves.slice(0, shown).forEach((cell, ply) => {
    const [x, y, colour] = [cell % width, Math.floor(cell / width), ply % 2 ? "white" : "black"];
    const wins = shown === game.moves.length && game.winning_row.includes(cell);
    const mark = wins ? "winning" : ply === shown - 1 ? "latest" : "";
    parts.push(shape("circle", { class: `${colour} ${mark}`, cx: x, cy: y, r: 0.45 }));
    parts.push(shape("text", { class: `on-${colour}`, x, y }, ply + 1));
  });
  svg.setAttribute("viewBox", Object.values(area).join(" "));
  svg.replaceChildren(...parts);
}

/**
 * @param {number | string} score For the side that moved: a number, or like `+M7` or `-M6`.
 * @returns {number} From -1 for a forced loss to 1 for a forced win.
 */
function advantage(score) {
  if (typeof score === "string") return score.startsWith("-") ? -1 : 1;
  return score / (Math.abs(score) + HALFWAY_SCORE);
}

/**
 * @param {Element} svg
 * @param {Game} game
 * @param {number} shown How many moves are on the board.
 */
export function drawChart(svg, game, shown) {
  const { width, height, margin } = CHART;
  /** @param {number} moves */
  const across = (moves) => margin + ((width - 2 * margin) * moves) / Math.max(game.moves.length, 1);
  const parts = [
    shape("path", { class: "axis", d: `M0 ${height / 2}H${width}` }),
    shape("path", { class: "cursor", d: `M${across(shown)} 0V${height}` }),
  ];
  game.scores.forEach((score, index) => {
    if (score === null) return;
    const ply = game.opening + index;
    const cy = height / 2 - (ply % 2 ? -1 : 1) * advantage(score) * (height / 2 - margin);
    parts.push(shape("circle", { class: ply % 2 ? "by-white" : "by-black", cx: across(ply + 1), cy, r: 2.5 }));
  });
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.replaceChildren(...parts);
}

/**
 * @param {Game} game
 * @param {number} share How far across the chart a point lies, from 0 to 1.
 * @returns {number} The number of moves that is drawn there.
 */
export function movesAt(game, share) {
  const { width, margin } = CHART;
  return Math.round(((share * width - margin) / (width - 2 * margin)) * game.moves.length);
}
