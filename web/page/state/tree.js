// A game tree as linked nodes. Nothing here recurses, since a tree may be deep.

/** @import { Node as TreeNode, Position, Setting, Side, Tree } from "../engine/types.js" */

import { opposite, settingOf } from "./points.js";

/** @typedef {Omit<Partial<TreeNode>, "parent">} NodeFields */

/**
 * @typedef {object} Node
 * @property {string} id
 * @property {NodeFields} fields
 * @property {Node | null} parent
 * @property {Node[]} children Those that are not deleted, by their ranks.
 * @property {number} rank
 * @property {number | true | null} deleted When the user deleted it, or true if it was taken back.
 */

/**
 * Each node before its children, and they in their order.
 * @type {(root: Node) => Generator<Node>}
 */
export function* walk(root) {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    stack.push(...node.children.toReversed());
  }
}

/** @type {(root: Node) => Tree["nodes"]} */
export function flatten(root) {
  /** @type {Map<Node | null, number>} */
  const places = new Map();
  return Array.from(walk(root), (node, place) => {
    places.set(node, place);
    return { parent: places.get(node.parent), ...node.fields };
  });
}

/** @type {(node: Node) => Node[]} */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/**
 * The end of the line that goes on from the node by first children.
 * @type {(node: Node) => Node}
 */
export function endOf(node) {
  let end = node;
  while (end.children[0]) end = end.children[0];
  return end;
}

/**
 * A tree with one line, and only what decides its position.
 * @type {(setting: Setting, line: NodeFields[]) => Tree}
 */
export function lineTree(setting, line) {
  const nodes = line.map(({ side, point, setup, to_move }, place) => {
    return { parent: place > 0 ? place - 1 : undefined, side, point, setup, to_move };
  });
  return { ...settingOf(setting), nodes };
}

/** @type {(first: Side, points: string[]) => NodeFields[]} */
export const alternate = (first, points) =>
  points.map((point, ply) => ({ side: ply % 2 ? opposite(first) : first, point }));

/**
 * The shortest line to a position: its moves if they alternate, and else a diagram.
 * @type {(position: Position) => NodeFields[]}
 */
export function lineTo({ stones, to_move }) {
  const played = stones.filter((stone) => stone.number).sort((a, b) => Number(a.number) - Number(b.number));
  const first = played.length % 2 ? opposite(to_move) : to_move;
  const alternates = played.every((stone, ply) => (stone.side === first) === (ply % 2 === 0));
  const placed = stones.filter((stone) => !(alternates && stone.number));
  const setup = Object.fromEntries(placed.map(({ point, side }) => [point, side]));
  if (!alternates) return [{ setup, to_move }];
  const root = placed.length > 0 || first === "white" ? { setup, to_move: first } : {};
  return [root, ...played.map(({ side, point }) => ({ side, point }))];
}

/** @type {(fields: NodeFields, image: (point: string) => string) => NodeFields} */
export function mapPoints(fields, image) {
  /** @type {<T>(byPoint: Record<string, T>) => Record<string, T>} */
  const moved = (byPoint) => Object.fromEntries(Object.entries(byPoint).map(([point, it]) => [image(point), it]));
  const mapped = { ...fields };
  mapped.point &&= image(mapped.point);
  mapped.setup &&= moved(mapped.setup);
  mapped.marks &&= moved(mapped.marks);
  mapped.labels &&= moved(mapped.labels);
  return mapped;
}
