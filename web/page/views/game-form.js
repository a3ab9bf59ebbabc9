// The fields that choose a game, a board and an opponent.

/** @import { About, Game, Setting } from "../engine/types.js" */
/** @import { Terms } from "../state/preferences.js" */
/** @import { Content } from "./dom.js" */

import { sizeOf } from "../state/points.js";
import { capital, GAME_NAMES } from "../state/words.js";
import { field, select, textOf } from "./controls.js";
import { h } from "./dom.js";
import { times } from "./drawing.js";

/** @type {Record<Game, Setting>} */
const CLASSIC = {
  gomoku: { game: "gomoku", rule: "freestyle", size: "15x15" },
  tictactoe: { game: "tictactoe", win_length: 3, size: "3x3" },
  connect4: { game: "connect4", size: "7x6" },
};
const SHORTEST_SIDE = { gomoku: 5, tictactoe: 3, connect4: 4 };
const LONGEST_SIDE = 26;
const CLOCKS = ["1+0", "3+2", "5+3", "10+5", "15+10", "30+30"];
const OPENING_NAMES = new Map([
  ["rif", "RIF"],
  ["long-pro", "Long pro"],
  ["soosyrv-8", "Soosõrv-8"],
]);

/** @type {(least: number, most: number) => string[][]} */
const numbers = (least, most) => times(most - least + 1, (index) => [String(least + index), String(least + index)]);

/** @type {(about: About) => string[][]} */
export const ruleOptions = ({ rules }) => rules.map((rule) => [rule, capital(rule)]);

/** @type {(about: About, setting: Setting, change: (setting: Setting) => unknown) => Content} */
export function settingFields(about, setting, change) {
  const { game, rule, win_length } = setting;
  const { width, height } = sizeOf(setting);
  const sides = numbers(win_length ?? SHORTEST_SIDE[game], LONGEST_SIDE);
  /** @type {(size: string) => unknown} */
  const resize = (size) => change({ ...setting, size });
  return [
    select("Game", game, Object.entries(GAME_NAMES), (it) => change(CLASSIC[/** @type {Game} */ (it)])),
    rule && select("Rule", rule, ruleOptions(about), (it) => change({ ...setting, rule: it })),
    win_length &&
      select("In a row", String(win_length), numbers(3, Math.min(width, height)), (it) =>
        change({ ...setting, win_length: Number(it) }),
      ),
    // A square board stays square, unless its height is then changed.
    select("Width", String(width), sides, (it) => resize(`${it}x${width === height ? it : height}`)),
    select("Height", String(height), sides, (it) => resize(`${width}x${it}`)),
  ];
}

/** @type {(about: About, terms: Terms, change: (terms: Terms) => unknown) => Content} */
export function termsFields(about, terms, change) {
  const { setting, openingRule, level, side, clock, name } = terms;
  /** @type {(setting: Setting) => string[]} */
  const openingRules = ({ rule }) =>
    about.opening_rules.filter((it) => rule && (!it.renju || rule === "renju")).map((it) => it.name);
  /** @type {(setting: Setting) => unknown} */
  const changeSetting = (next) =>
    change({ ...terms, setting: next, openingRule: openingRules(next).includes(openingRule) ? openingRule : "" });

  const openings = openingRules(setting).map((it) => [it, OPENING_NAMES.get(it) ?? capital(it)]);
  const opponents = [...about.levels.map((it) => [it.name, capital(it.name)]), ["", "Another person"]];
  const sides = [
    ["black", "First"],
    ["white", "Second"],
    ["random", "By lot"],
  ];
  const clocks = [["", "None"], ...CLOCKS.map((it) => [it, `${it.replace("+", " min + ")} s`])];
  const rename = (/** @type {Event} */ event) => change({ ...terms, name: textOf(event) });
  return [
    select("Opponent", level, opponents, (it) => change({ ...terms, level: it })),
    level && select("You play", side, sides, (it) => change({ ...terms, side: /** @type {Terms["side"]} */ (it) })),
    [settingFields(about, setting, changeSetting)].flat(2),
    openings.length > 0 &&
      select("Opening", openingRule, [["", "Free"], ...openings], (it) => change({ ...terms, openingRule: it })),
    select("Clock", clock, clocks, (it) => change({ ...terms, clock: it })),
    level && field("Your name", h("input", { value: name, placeholder: "Player", maxlength: 40, onchange: rename })),
  ];
}
