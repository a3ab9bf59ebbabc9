// The fields that choose a game, a board and an opponent.

/** @import { About, Game, Setting } from "../engine/types.js" */
/** @import { Terms } from "../state/preferences.js" */
/** @import { Content } from "./dom.js" */

import { sizeOf } from "../state/points.js";
import { capital, GAME_NAMES } from "../state/words.js";
import { select, textField } from "./controls.js";
import { times } from "./drawing.js";

/** @type {Record<Game, Setting>} */
const CLASSIC = {
  gomoku: { game: "gomoku", rule: "freestyle", size: "15x15" },
  tictactoe: { game: "tictactoe", win_length: 3, size: "3x3" },
  connect4: { game: "connect4", size: "7x6" },
};
const CLOCKS = ["1+0", "3+2", "5+3", "10+5", "15+10", "30+30"];
const OPENING_NAMES = new Map([
  ["rif", "RIF"],
  ["long-pro", "Long pro"],
  ["soosyrv-8", "Soosõrv-8"],
]);

/** @type {(least: number, most: number) => string[][]} */
const numbers = (least, most) => times(most - least + 1, (index) => [String(least + index), String(least + index)]);

/** @type {(about: About) => string[][]} */
const ruleOptions = ({ rules }) => rules.map((rule) => [rule, capital(rule)]);

/** @type {(about: About, setting: Setting, change: (setting: Setting) => unknown) => Content} */
export function settingFields(about, setting, change) {
  const { game, rule, win_length } = setting;
  const { width, height } = sizeOf(setting);
  const sizes = (about.sizes[game] ?? []).map((size) => sizeOf({ game, size }));
  const fitting = sizes.filter((it) => Math.min(it.width, it.height) >= (win_length ?? 0));
  /** @type {(sides: number[]) => string[][]} */
  const options = (sides) => [...new Set(sides)].map((side) => [String(side), String(side)]);
  /** @type {(width: number) => number[]} */
  const heights = (width) => fitting.flatMap((it) => (it.width === width ? it.height : []));
  /** @type {(width: number, height: number) => unknown} */
  const resize = (width, height) =>
    change({ ...setting, size: `${width}x${Math.min(height, Math.max(...heights(width)))}` });
  return [
    select("Game", game, Object.entries(GAME_NAMES), (it) => change(CLASSIC[/** @type {Game} */ (it)])),
    rule && select("Rule", rule, ruleOptions(about), (it) => change({ ...setting, rule: it })),
    win_length &&
      select("In a row", String(win_length), numbers(3, Math.min(width, height)), (it) =>
        change({ ...setting, win_length: Number(it) }),
      ),
    // A square board stays square, unless its height is then changed.
    select("Width", String(width), options(fitting.map((it) => it.width)), (it) =>
      resize(Number(it), width === height ? Number(it) : height),
    ),
    select("Height", String(height), options(heights(width)), (it) => resize(width, Number(it))),
  ];
}

/**
 * The opening rules that can be played on a board.
 * @type {(about: About, setting: Setting) => string[][]}
 */
export function openingOptions(about, setting) {
  const { width, height } = sizeOf(setting);
  const fitting = about.opening_rules.filter(
    (it) => setting.rule && (!it.renju || setting.rule === "renju") && Math.min(width, height) >= it.least_side,
  );
  return fitting.map(({ name }) => [name, OPENING_NAMES.get(name) ?? capital(name)]);
}

/** @type {(about: About, terms: Terms, change: (terms: Terms) => unknown, rename: (name: string) => unknown) => Content} */
export function termsFields(about, terms, change, rename) {
  const { setting, openingRule, level, side, clock, name } = terms;
  /** @type {(setting: Setting) => unknown} */
  const changeSetting = (next) => {
    const isKept = openingOptions(about, next).some(([name]) => name === openingRule);
    change({ ...terms, setting: next, openingRule: isKept ? openingRule : "" });
  };
  const openings = openingOptions(about, setting);
  const opponents = [...about.levels.map((it) => [it.name, capital(it.name)]), ["", "Another person"]];
  const sides = [
    ["black", "First"],
    ["white", "Second"],
    ["random", "By lot"],
  ];
  const clocks = [["", "None"], ...CLOCKS.map((it) => [it, `${it.replace("+", " min + ")} s`])];
  return [
    select("Opponent", level, opponents, (it) => change({ ...terms, level: it })),
    level && select("You play", side, sides, (it) => change({ ...terms, side: /** @type {Terms["side"]} */ (it) })),
    [settingFields(about, setting, changeSetting)].flat(2),
    openings.length > 0 &&
      select("Opening", openingRule, [["", "Free"], ...openings], (it) => change({ ...terms, openingRule: it })),
    select("Clock", clock, clocks, (it) => change({ ...terms, clock: it })),
    level && textField("Your name", name, rename, { placeholder: "Player", maxlength: 40 }),
  ];
}
