// Lists the games and steps through one. The address holds the choice, so that a game can be linked to.

import { moveName, pointAt } from "../../../web/page/state/points.js";
import { h, mount } from "../../../web/page/views/dom.js";
import { drawing, ratioOf } from "../../../web/page/views/drawing.js";
import { graph } from "../../../web/page/views/graph.js";

/**
 * A game, as replay.rs writes it. Times, scores and depths are for the moves after the opening.
 * @typedef {{
 *   number: number, black: string, white: string, result: "black" | "white" | "draw", ending: string, date: ?string,
 *   game: string, width: number, height: number, opening: number, moves: number[], winning_row: number[],
 *   times_ms: number[], scores: (number | string | null)[], depths: (number | null)[],
 * }} Game
 */

/** The score that is drawn halfway to the chart's edge. Engines' scales differ, so none is cut off. */
const HALFWAY_SCORE = 300;
const PAGE_LENGTH = 200;
const RESULTS = {
  black: { short: "1–0", long: "Black wins" },
  white: { short: "0–1", long: "White wins" },
  draw: { short: "½–½", long: "A draw" },
};

/**
 * @param {string} id
 * @returns {HTMLInputElement} Only the controls among them have a value.
 */
function part(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @type {{engines: string[], games: Game[]}} The engines are in order of rank. */
const { engines, games } = JSON.parse(part("data").textContent);
/** `matching` and `current` are indices of games. `start` is where the list's page begins in `matching`. */
const view = { matching: /** @type {number[]} */ ([]), start: 0, current: 0, shown: 0 };
const [showBoard, showChart] = [mount(part("board")), mount(part("chart"))];

/** @type {(ply: number) => "black" | "white"} */
const sideOf = (ply) => (ply % 2 ? "white" : "black");

/**
 * @param {Record<string, string | number>} [more]
 * @returns {string} The fragment for the engines that are picked, and `more`.
 */
function address(more = {}) {
  const choice = Object.entries({ engine: part("engine").value, opponent: part("opponent").value, ...more });
  const pairs = choice.filter(([, value]) => value).map((pair) => pair.join("="));
  // An empty fragment would scroll to the top of the page.
  return `#${pairs.join("&") || "all"}`;
}

function followAddress() {
  const choice = new URLSearchParams(location.hash.slice(1));
  const names = ["engine", "opponent"].flatMap((key) => {
    const rank = Number(choice.get(key));
    part(key).value = engines[rank - 1] === undefined ? "" : String(rank);
    return engines[rank - 1] ?? [];
  });
  /** @param {Game} game */
  const matches = (game) => names.every((name) => name === game.black || name === game.white);
  view.matching = [...games.keys()].filter((index) => matches(games[index]));
  const place = Math.max(view.matching.indexOf(Number(choice.get("game")) - 1), 0);
  view.current = view.matching[place];
  showList(place - (place % PAGE_LENGTH));
  showGame();
  if (choice.size > 0) part(choice.has("game") ? "game" : "viewer").scrollIntoView({ block: "nearest" });
}

/** @param {number} start */
function showList(start) {
  view.start = start;
  const page = view.matching.slice(start, start + PAGE_LENGTH);
  const rows = page.map((index) => {
    const game = games[index];
    const row = Object.assign(document.createElement("a"), { href: address({ game: index + 1 }) });
    for (const textContent of [game.number, game.black, RESULTS[game.result].short, game.white]) {
      row.append(Object.assign(document.createElement("span"), { textContent }));
    }
    if (index === view.current) row.setAttribute("aria-current", "true");
    return row;
  });
  const list = part("list");
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...rows);
  const current = rows[page.indexOf(view.current)];
  if (hadFocus) current?.focus({ preventScroll: true });
  const top = current?.offsetTop ?? 0;
  if (top < list.scrollTop || top >= list.scrollTop + list.clientHeight) list.scrollTop = top;

  const total = view.matching.length;
  part("range").textContent = total ? `${start + 1} to ${start + page.length} of ${total}` : "No games";
  part("earlier").disabled = start === 0;
  part("later").disabled = start + PAGE_LENGTH >= total;
}

function showGame() {
  const game = games[view.current];
  part("game").hidden = !game;
  if (!game) return;
  part("players").textContent = `Game ${game.number}: ${game.black} (black) against ${game.white} (white)`;
  part("outcome").textContent = [RESULTS[game.result].long, game.ending, game.date].filter(Boolean).join(" · ");
  part("scores").hidden = game.scores.length === 0;
  part("slider").max = String(game.moves.length);
  showMoves(game.moves.length);
}

/** @param {number} count It is kept within the game. */
function showMoves(count) {
  const game = games[view.current];
  view.shown = Math.min(Math.max(count, 0), game.moves.length);
  part("slider").value = String(view.shown);
  part("move").textContent = view.shown ? describeMove(game, view.shown - 1) : "The empty board";
  drawBoard(game, view.shown);
  drawChart(game, view.shown);
}

/** @type {(game: Game, shown: number) => void} */
function drawBoard({ game, width, height, moves, winning_row }, shown) {
  /** @param {number} cell */
  const point = (cell) => pointAt(cell % width, height - 1 - Math.floor(cell / width));
  const played = moves.slice(0, shown).map((cell, ply) => ({ point: point(cell), side: sideOf(ply), number: ply + 1 }));
  const position = {
    game,
    size: `${width}x${height}`,
    // A game may have ended with a move onto a stone.
    stones: [...new Map(played.map((stone) => [stone.point, stone])).values()],
    last: played.at(-1)?.point,
    winning_row: shown === moves.length ? winning_row.map(point) : [],
    forbidden: {},
  };
  const picture = drawing({ position, showsNumbers: true, countsFromTop: true }, null, null);
  showBoard(h("div", { class: `board ${game}`, style: `--ratio: ${ratioOf({ width, height })}` }, picture));
}

/** @type {(game: Game, shown: number) => void} */
function drawChart({ scores, opening, moves }, shown) {
  const dots = scores.flatMap((score, index) => {
    if (score === null) return [];
    // A forced result is a text such as `+M7` or `-M6`.
    const lead = typeof score === "number" ? score / (Math.abs(score) + HALFWAY_SCORE) : score[0] === "-" ? -1 : 1;
    const dot = sideOf(opening + index);
    return { number: opening + index + 1, value: (1 + (dot === "black" ? lead : -lead)) / 2, dot };
  });
  const label = "Each engine's score after each move";
  showChart(graph({ label, points: dots, count: moves.length, current: shown, choose: showMoves }));
}

/**
 * @param {Game} game
 * @param {number} ply
 * @returns {string}
 */
function describeMove(game, ply) {
  const [score, depth, time] = [game.scores, game.depths, game.times_ms].map((list) => list[ply - game.opening]);
  const name = moveName(game, pointAt(game.moves[ply] % game.width, Math.floor(game.moves[ply] / game.width)));
  const facts = [
    `Move ${ply + 1} of ${game.moves.length}: ${sideOf(ply)} ${name}`,
    ply < game.opening && "from the opening",
    (score ?? null) !== null && `score ${score}`,
    (depth ?? null) !== null && `depth ${depth}`,
    time !== undefined && `${time} ms`,
  ];
  return facts.filter(Boolean).join(" · ");
}

for (const key of ["engine", "opponent"]) {
  part(key).append(new Option("Any", ""), ...engines.map((name, index) => new Option(name, String(index + 1))));
  part(key).onchange = () => location.assign(address());
}
part("earlier").onclick = () => showList(view.start - PAGE_LENGTH);
part("later").onclick = () => showList(view.start + PAGE_LENGTH);
part("first").onclick = () => showMoves(0);
part("back").onclick = () => showMoves(view.shown - 1);
part("forward").onclick = () => showMoves(view.shown + 1);
part("last").onclick = () => showMoves(Infinity);
part("slider").oninput = () => showMoves(Number(part("slider").value));
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const hasOwnKeys = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (!step || hasOwnKeys || event.altKey || event.metaKey || !games[view.current]) return;
  event.preventDefault();
  showMoves(view.shown + step);
});
addEventListener("hashchange", followAddress);
part("viewer").hidden = false;
followAddress();
