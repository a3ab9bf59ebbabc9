// The puzzles from the user's own games. Each has a key of its own, so that two tabs add to one set.

/** @import { Puzzle as FoundPuzzle } from "../engine/types.js" */

/** @typedef {Pick<FoundPuzzle, "difficulty" | "sgf">} Puzzle */

/** The id of the set's document. */
export const PUZZLES = "puzzles";

/**
 * A puzzle is known by its diagram, so that it stays solved when a set changes.
 * @type {(puzzle: {sgf: string}) => string}
 */
export const keyOfPuzzle = ({ sgf }) => (sgf.match(/A[BW](\[\w+\]\s*)+/g) ?? []).join("").replace(/\W/g, "");
