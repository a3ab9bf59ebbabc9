// The parts of the JSON interface that the page uses. docs/api.md describes them.

/** @typedef {"black" | "white"} Side */
/** @typedef {"gomoku" | "tictactoe" | "connect4"} Game */
/** @typedef {{game: Game, size: string, rule?: string, win_length?: number}} Setting */
/** @typedef {{estimate: number | null, proven: number | null, win_chance: number}} Score */
/** @typedef {{point: string, side: Side, number: number | null}} Stone */

/**
 * @typedef {Setting & {
 *   stones: Stone[], last: string | null, to_move: Side, forbidden: Record<string, string>,
 *   landings: string[] | null, winning_row: string[], result: string | null, summary: string | null,
 * }} Position
 */

/**
 * @typedef {object} NodeFields
 * @property {Side} [side]
 * @property {string} [point]
 * @property {Record<string, Side | "empty">} [setup]
 * @property {Side} [to_move]
 * @property {string} [comment]
 * @property {Record<string, string>} [labels]
 * @property {Record<string, string>} [marks]
 */

/**
 * @typedef {Setting & {
 *   black?: string, white?: string, title?: string, result?: string | null, manner?: string | null,
 *   assumed?: boolean, opening?: number, opening_rule?: string,
 * }} Details
 */
/** @typedef {Details & {nodes: (NodeFields & {parent?: number})[]}} Tree */

/** @typedef {{score: Score, moves: string[], mirrors: string[]}} Line */
/** @typedef {{to_move: Side, depth: number, nodes: number, seconds: number, lines: Line[]}} Lines */

/**
 * @typedef {{
 *   number: number, side: Side, played: string, score: Score, line: string[], best: string, best_score: Score,
 *   best_line: string[], fault: "mistake" | "blunder" | "missed_win" | null, lesson?: string | null,
 * }} ReviewedMove
 */

/**
 * @typedef {{
 *   acts: string[], said: string, players: {name: string, engine: boolean}[], seat: Side, engine_to_act: boolean,
 *   result: string | null, position: Position, tree: Tree | null,
 *   opening: {task: string, choices: string[], offers: string[], points: string[]} | null,
 * }} Play
 */

/**
 * @typedef {{
 *   result: string, plies: number | null, line: string[], threat?: string[], defences?: string[],
 *   limit: string | null,
 * }} Verdict
 */

/** @typedef {{black: number, white: number, draws: number, unknown: number}} Results */
/**
 * @typedef {{
 *   games: number, stored: {score: Score | null, depth: number | null, note: string} | null,
 *   moves: {move: string, games: number, results: Results, score: Score | null, note: string}[],
 *   newest_games: {number: number, black: string, white: string, moves: string, summary: string}[],
 * }} Findings
 */

/** @typedef {{difficulty: number, sgf: string}} Puzzle */
/** @typedef {{black: string, white: string, summary: string}} Description */

/**
 * @typedef {{
 *   database: boolean, rules: string[], opening_rules: {name: string, renju: boolean}[],
 *   levels: {name: string, level: number}[],
 * }} About
 */

/**
 * The final event of each action.
 * @typedef {object} Answers
 * @property {About} about
 * @property {Position} position
 * @property {Play} play
 * @property {{move: string, reason: string}} hint
 * @property {Lines} analyse
 * @property {{moves: ReviewedMove[], conclusion: string | null, tree: Tree}} review
 * @property {Verdict} solve
 * @property {{puzzles: Puzzle[]}} puzzles
 * @property {{count: number, games: Description[], tree: Tree, warnings: string[]}} read
 * @property {{text?: string, base64?: string, warnings: string[]}} write
 * @property {Findings} explore
 * @property {Findings} note
 */

/** @typedef {{analyse: Lines, review: ReviewedMove}} Progress */
/** @typedef {{id: number, action: string, target?: number, think?: boolean}} Request */
/** @typedef {{id: number, final: boolean, error?: string}} Event */

/**
 * What takes requests to an engine, and what it reports to.
 * @typedef {{send(request: Request): void}} Transport
 * @typedef {{opened(): void, closed(): void, heard(event: Event): void}} Listener
 */

export {};
