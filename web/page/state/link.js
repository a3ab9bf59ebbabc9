// A link that holds a position, such as `#rule=renju&size=15x15&moves=h8i9`.

/** @import { Client } from "../engine/client.js" */
/** @import { Position, Side, Tree } from "../engine/types.js" */

import { settingOf } from "./points.js";
import { alternate, lineTo, lineTree } from "./tree.js";

/** @type {Side[]} */
const SIDES = ["black", "white"];
const POINTS = /^([a-z]\d+)*$/;

/** @type {(position: Position) => string} */
export function linkTo(position) {
  const [{ setup = {}, to_move = "" } = {}, ...moves] = lineTo(position);
  const stones = SIDES.map((side) => [
    side,
    Object.keys(setup)
      .filter((point) => setup[point] === side)
      .join(""),
  ]);
  const fields = [
    ...Object.entries(settingOf(position)).map(([name, value]) => [name, String(value)]),
    ...stones,
    ["turn", to_move],
    ["moves", moves.map(({ point }) => point).join("")],
  ];
  return `${location.origin}${location.pathname}#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

/** @type {(fragment: string) => boolean} */
export const isOurLink = (fragment) => /^#(.*&)?(game|rule|size|moves|black|white)=/i.test(fragment);

/**
 * The line that a link's fragment names.
 * @type {(fragment: string, engine: Client) => Promise<Tree>}
 */
export async function treeOfLink(fragment, engine) {
  const fields = new URLSearchParams(fragment.slice(1).toLowerCase());
  const [game, rule, size, length, moves] = ["game", "rule", "size", "win_length", "moves"].map(
    (name) => fields.get(name) || undefined,
  );
  if (length && !/^\d\d?$/.test(length)) throw new Error(`win_length is a small number, not "${length}"`);
  /** @param {string} name */
  const points = (name) => {
    const text = fields.get(name) ?? "";
    if (!POINTS.test(text)) throw new Error(`"${name}" is not a list of points such as h8i9`);
    return text.match(/[a-z]\d+/g) ?? [];
  };
  const board = { game, rule, size, win_length: length && Number(length) };
  const setup = Object.fromEntries(SIDES.flatMap((side) => points(side).map((point) => [point, side])));
  const turn = SIDES.find((side) => side === fields.get("turn"));
  // Our own links have points, in Connect Four too. The engine reads any other way to write moves.
  if (!turn && Object.keys(setup).length === 0 && !POINTS.test(moves ?? "")) {
    const position = await engine.ask("position", { ...board, moves });
    return lineTree(position, lineTo(position));
  }
  const line = [{ setup, to_move: turn }, ...alternate(turn ?? "black", points("moves"))];
  const tree = lineTree(await engine.ask("position", board), line);
  await engine.ask("position", { tree });
  return tree;
}
