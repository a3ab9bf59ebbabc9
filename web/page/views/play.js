// Playing a game.

/** @import { About, Play, Side } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Match } from "../state/match.js" */
/** @import { Content, View } from "./dom.js" */
/** @import { Screen } from "./page.js" */

import { opposite } from "../state/points.js";
import { capital, describeResult, describeSetting, sentence, sideName } from "../state/words.js";
import { board } from "./board.js";
import { aside, button, card, disc, row } from "./controls.js";
import { h } from "./dom.js";
import { termsFields } from "./game-form.js";

const HURRY_MS = 10_000;
const CHOICES = new Map([
  ["black", "Take black"],
  ["white", "Take white"],
  ["add", "Add two stones"],
  ["offer", "Offer ten fifth moves"],
]);

/** @type {(ms: number) => string} */
function clockFace(ms) {
  if (ms < HURRY_MS) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @type {(match: Match, play: Play, side: Side) => View} */
function player(match, play, side) {
  const seated = play.players[side === "black" ? 0 : 1];
  const ms = match.clock?.left[match.playerOf(side)];
  const note = [sideName(play.position, side), seated?.engine && match.body.terms.level].filter(Boolean).join(" · ");
  const clock = { role: "timer", class: ms !== undefined && ms < HURRY_MS && "hurry", "aria-label": `${side}'s clock` };
  return h(
    "div",
    { class: play.seat === side && !match.result ? "player acting" : "player" },
    play.position.game !== "tictactoe" && disc(side),
    h("div", {}, h("strong", {}, seated?.name), h("small", {}, note)),
    ms !== undefined && h("span", clock, clockFace(ms)),
  );
}

/** @type {(match: Match, play: Play) => string} */
function status(match, { position, opening, engine_to_act, seat, players }) {
  const { result, body } = match;
  if (result) {
    const manner = body.flagged ? " on time" : position.result ? "" : " by resignation";
    return `${describeResult(position, result)}${manner}.`;
  }
  if (engine_to_act) return "Pentad is thinking…";
  if (opening) return `${players[seat === "black" ? 0 : 1]?.name}: ${opening.task}.`;
  if (!match.hasBegun) return "Click the board to begin.";
  return body.terms.level ? "Your move." : `${sideName(position, seat)} to move.`;
}

/** @type {(app: App, play: Play) => Content} */
function actions(app, { opening }) {
  const { match, attempt } = app;
  const { tree, isPersonsTurn } = match;
  const takeBack = button("Take back", () => attempt(match.takeBack()), { off: !match.hasBegun || match.body.flagged });
  if (match.result) {
    return row(
      tree && button("Review the game", () => attempt(app.openTree(tree, "review")), { class: "primary" }),
      button("Play again", () => attempt(app.beginGame(match.body.terms, match.body.start ?? undefined))),
      takeBack,
    );
  }
  const choices = (isPersonsTurn && opening?.choices) || [];
  return [
    choices.length > 0 &&
      row(
        choices.map((it) => button(CHOICES.get(it) ?? capital(it), () => attempt(match.act(it)), { class: "primary" })),
      ),
    row(
      takeBack,
      button("Hint", () => attempt(match.askForHint()), { off: !isPersonsTurn || opening }),
      button("Resign", () => attempt(match.act("resign")), { off: !isPersonsTurn || !match.hasBegun }),
      button("Analyse", () => tree && attempt(app.openTree(tree)), { off: !tree, "aria-label": "Analyse this game" }),
    ),
  ];
}

/** @type {(app: App, about: About) => View} */
function newGame(app, about) {
  const { match, preferences, attempt } = app;
  // Until the first move, the board follows each change of the terms.
  const fields = termsFields(about, preferences.now.terms, (terms) => {
    if (!match.hasBegun) return attempt(app.beginGame(terms));
    preferences.update(() => ({ terms }));
    app.changed();
  });
  const begin = () => attempt(app.beginGame(preferences.now.terms));
  return card(
    "New game",
    h("div", { class: "fields" }, fields),
    (match.hasBegun || match.body.start) && row(button("Start a new game", begin)),
  );
}

/** @type {(app: App, about: About) => Screen} */
export function playScreen(app, about) {
  const { match } = app;
  const { play, hint } = match;
  if (!play) return { panel: newGame(app, about) };
  const { position, opening } = play;
  const isLimited = match.isPersonsTurn && opening && opening.points.length <= 81;
  const scene = {
    position,
    showsNumbers: app.preferences.now.showsNumbers || opening !== null,
    allowed: isLimited ? opening.points : [],
    offers: opening?.offers,
    advised: hint ? [hint.point] : [],
  };
  const choose = match.isPersonsTurn && ((/** @type {string} */ point) => match.place(point));
  const said = position.result && position.summary ? position.summary : play.said;
  const first = play.players[1]?.engine || !play.players[0]?.engine ? "black" : "white";
  const game = card(
    describeSetting(position),
    h("div", { class: "players" }, player(match, play, first), player(match, play, opposite(first))),
    h(
      "div",
      { role: "status" },
      h("p", { class: "headline" }, status(match, play)),
      hint ? h("p", { class: "hint" }, sentence(hint.reason)) : aside(said ? sentence(said) : "\u00a0"),
    ),
    actions(app, play),
  );
  return {
    board: board(app, scene, { choose, ghost: position.to_move }),
    panel: [game, newGame(app, about)],
    shared: match.tree && { tree: match.tree, line: match.tree, position, title: "game" },
  };
}
