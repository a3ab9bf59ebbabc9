// Playing a game.

/** @import { About, Play, Side } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Match } from "../state/match.js" */
/** @import { Content, View } from "./dom.js" */
/** @import { Screen } from "./page.js" */

import { opposite } from "../state/points.js";
import { lineTo, lineTree } from "../state/tree.js";
import { capital, describeResult, describeSetting, sentence, sideName } from "../state/words.js";
import { board } from "./board.js";
import { aside, button, card, disc, iconButton, row, slots, stepper } from "./controls.js";
import { h } from "./dom.js";
import { termsFields } from "./game-form.js";

const HURRY_MS = 10_000;
const MANNERS = new Map([
  [/** @type {string | null} */ ("time"), " on time"],
  ["resignation", " by resignation"],
]);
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
  const ms = match.leftMs(side);
  const note = [sideName(play.position, side), seated?.engine && match.game.terms.level].filter(Boolean).join(" · ");
  const clock = { role: "timer", class: ms !== undefined && ms < HURRY_MS && "hurry", "aria-label": `${side}'s clock` };
  return h(
    "div",
    { class: play.seat === side && !play.result ? "player acting" : "player" },
    play.position.game !== "tictactoe" && disc(side),
    h("div", {}, h("strong", {}, seated?.name), h("small", {}, note)),
    ms !== undefined && h("span", clock, clockFace(ms)),
  );
}

/** @type {(match: Match, play: Play) => string} */
function status(match, { position, opening, engine_to_act, seat, players, result, manner }) {
  if (result) return `${describeResult(position, result)}${MANNERS.get(manner) ?? ""}.`;
  if (engine_to_act) return "Pentad is thinking…";
  if (opening) return `${players[seat === "black" ? 0 : 1]?.name}: ${opening.task}.`;
  if (!match.hasBegun && match.game.acts.at(-1) !== "undo") return "Click the board to begin.";
  return match.game.terms.level ? "Your move." : `${sideName(position, seat)} to move.`;
}

/** @type {(match: Match, play: Play) => View} */
function remark({ hint, past, moveCount }, { position, said }) {
  if (past) return aside(`This is the board after move ${past.moves} of ${moveCount}.`);
  if (hint) return h("p", { class: "aside hint" }, sentence(hint.reason));
  // The result is in the headline, and only a foul adds to it.
  return aside(sentence(position.summary?.split("; ")[1] ?? said).replace(/^\.$/, ""));
}

/**
 * Every button is always there, so that none takes another's place.
 * @type {(app: App, play: Play) => Content}
 */
function actions(app, { opening, result, can_undo }) {
  const { match, attempt } = app;
  const { isPersonsTurn, hasBegun, game } = match;
  const choices = (isPersonsTurn && opening?.choices) || [];
  const choice = (/** @type {string} */ word) =>
    button(CHOICES.get(word) ?? capital(word), () => attempt(match.choose(word)), { class: "primary", key: word });
  const showTerms = async () => {
    document.querySelector("[aria-label='New game']")?.scrollIntoView({ block: "start" });
    /** @type {HTMLElement | null} */ (document.querySelector("[aria-label='New game'] select"))?.focus();
  };
  return [
    game.terms.openingRule && h("div", { class: "slots choices" }, choices.map(choice)),
    slots(
      button("Take back", () => attempt(app.takeBack()), { off: !can_undo }),
      button("Hint", () => attempt(match.askForHint()), { off: !isPersonsTurn || opening }),
      button("Resign", () => attempt(match.choose("resign")), { off: !isPersonsTurn || !hasBegun }),
      button("Analyse", () => attempt(app.studyGame("analyse")), { off: !hasBegun, "aria-label": "Analyse this game" }),
    ),
    slots(
      button("Review", () => attempt(app.studyGame("review")), {
        off: !result,
        class: result && "primary",
        "aria-label": "Review the game",
      }),
      button("Play again", () => attempt(app.playAgain()), { off: !result }),
      button("New game", showTerms),
    ),
  ];
}

/** @type {(app: App, about: About) => View} */
function newGame(app, about) {
  const { match, preferences, attempt } = app;
  const fields = termsFields(
    about,
    preferences.now.terms,
    (terms) => attempt(app.chooseTerms(terms)),
    (name) => attempt(app.rename(name)),
  );
  const begin = () => {
    document.querySelector(".panel")?.scrollTo(0, 0);
    attempt(app.newGame());
  };
  return card(
    "New game",
    h("div", { class: "fields" }, fields),
    row(button("Start a new game", begin), match.hasBegun && aside("This one stays in Games.")),
  );
}

/** @type {(app: App) => View} */
function gameStepper({ match, attempt }) {
  const { moveCount } = match;
  const shown = match.past?.moves ?? moveCount;
  /** @type {(moves: number) => () => void} */
  const look = (moves) => () => attempt(match.lookAt(moves));
  return stepper(
    iconButton("first", "First move", look(0), { off: shown === 0 }),
    iconButton("back", "Previous move", look(shown - 1), { off: shown === 0 }),
    iconButton("forward", "Next move", look(shown + 1), { off: !match.past }),
    iconButton("last", "Last move", look(moveCount), { off: !match.past }),
  );
}

/** @type {(app: App, about: About) => Screen} */
export function playScreen(app, about) {
  const { match } = app;
  const { play, hint, past, document } = match;
  if (!play) return { panel: newGame(app, about) };
  const { position, opening } = play;
  const isLimited = match.isPersonsTurn && opening && opening.points.length <= 81;
  const showsNumbers = app.preferences.now.showsNumbers || opening !== null;
  const scene = past
    ? { position: past.position, showsNumbers }
    : {
        position,
        showsNumbers,
        allowed: isLimited ? opening.points : [],
        offers: opening?.offers,
        advised: hint ? [hint.point] : [],
      };
  const place = (/** @type {string} */ point) => (past ? match.lookAt(match.moveCount) : match.place(point));
  const first = play.players[1].engine || !play.players[0].engine ? "black" : "white";
  const game = card(
    describeSetting(position),
    h("div", { class: "players" }, player(match, play, first), player(match, play, opposite(first))),
    h(
      "div",
      { role: "status", class: "said", tabindex: 0 },
      h("p", { class: "headline" }, status(match, play)),
      remark(match, play),
    ),
    actions(app, play),
  );
  // One card for every board, so that its buttons keep the focus.
  game.props.key = "game";
  const controls = { choose: (match.isPersonsTurn || past !== null) && place, ghost: past ? null : position.to_move };
  const line = lineTree(position, lineTo(scene.position));
  return {
    board: [[board(app, scene, controls)].flat(2), gameStepper(app)],
    panel: [game, newGame(app, about)],
    shared: {
      get tree() {
        return document.tree;
      },
      line: past ? line : { ...document.details, ...line },
      position: scene.position,
      title: document.title,
    },
  };
}
