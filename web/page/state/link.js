// A link that holds a position, such as `#rule=renju&size=15x15&moves=h8i9`.

/** @import { Game, Position, Side, Tree } from "../engine/types.js" */

import { settingOf } from "./points.js";
import { alternate, lineTo, lineTree } from "./tree.js";

/** @type {Side[]} */
const SIDES = ["black", "white"];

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

/**
 * The line that a link's fragment names. The engine has yet to check it.
 * @type {(fragment: string) => Tree}
 */
export function treeOfLink(fragment) {
  const fields = new URLSearchParams(fragment.replace(/^#/, "").toLowerCase());
  /** @param {string} name */
  const points = (name) => {
    const text = fields.get(name) ?? "";
    if (!/^([a-z]\d+)*$/.test(text)) throw new Error(`"${name}" is not a list of points such as h8i9`);
    return text.match(/[a-z]\d+/g) ?? [];
  };
  const game = /** @type {Game} */ (fields.get("game") ?? "gomoku");
  const setting = {
    game,
    size: fields.get("size") ?? "15x15",
    rule: fields.get("rule") ?? (game === "gomoku" ? "freestyle" : undefined),
    win_length: Number(fields.get("win_length")),
  };
  const setup = Object.fromEntries(SIDES.flatMap((side) => points(side).map((point) => [point, side])));
  const turn = SIDES.find((side) => side === fields.get("turn"));
  return lineTree(setting, [{ setup, to_move: turn }, ...alternate(turn ?? "black", points("moves"))]);
}
