// Reviewing a study's main line.

/** @import { ReviewedMove } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Exercise } from "../state/exercise.js" */
/** @import { Node } from "../state/tree.js" */
/** @import { View } from "./dom.js" */
/** @import { Screen } from "./page.js" */

import { moveName, pointsOfLine } from "../state/points.js";
import { blacksChance, describeScore, sentence, sideName } from "../state/words.js";
import { heading, sharedStudy, studyScene } from "./analyse.js";
import { board } from "./board.js";
import { aside, button, card, disc, slots } from "./controls.js";
import { h } from "./dom.js";
import { exerciseBoard, exerciseStatus, hintButton } from "./exercise.js";
import { graph } from "./graph.js";
import { moveList, studyStepper, whereabouts } from "./moves.js";

const FAULTS = {
  mistake: { name: "Mistake", sign: "?" },
  blunder: { name: "Blunder", sign: "??" },
  missed_win: { name: "Missed win", sign: "?" },
};

const TURNING_POINT = { name: "Turning point", sign: "" };

/** @type {(app: App, move: ReviewedMove, node: Node | undefined) => View} */
function entry({ study, attempt }, { number, side, played, fault, score, best_score }, node) {
  const label = [
    disc(side),
    h("strong", {}, `${number}. ${played}`),
    h("span", { class: `tag ${fault}` }, (fault ? FAULTS[fault] : TURNING_POINT).name),
    h("small", {}, `${describeScore(best_score)} → ${describeScore(score)}`),
  ];
  const choose = () => {
    attempt(study.goTo(node));
    // On a phone, the lesson and its buttons are out of sight by now.
    document.querySelector("[aria-label=Review]")?.scrollIntoView({ block: "nearest" });
  };
  const props = { class: "entry", "aria-current": node === study.node && "step" };
  return h("li", { key: number }, button(label, choose, props));
}

/**
 * The buttons act on the moment that is on the board, or else on the turning point.
 * @type {(app: App, move: ReviewedMove | undefined) => View}
 */
function momentButtons({ study, review, attempt }, move) {
  const { mainMoves } = study;
  const showLine = async () => {
    await study.goTo(move && mainMoves[move.number - 1]?.parent);
    await study.play(move?.best_line ?? [], 1);
  };
  const current = mainMoves.indexOf(study.node) + 1;
  const next = review.moments.find(({ number }) => number > current) ?? review.moments[0];
  return slots(
    button("Try again", () => move && attempt(review.tryAgain(move)), {
      class: "primary",
      off: !move || review.isRunning,
    }),
    button("Better line", () => attempt(showLine()), { off: !move?.fault, "aria-label": "Show the better line" }),
    button("Next", () => attempt(study.goTo(next && mainMoves[next.number - 1])), {
      off: !next,
      "aria-label": "Next mistake",
    }),
  );
}

/** @type {(app: App, retry: Exercise) => Screen} */
function retryScreen(app, retry) {
  const back = () => app.attempt(Promise.resolve(app.review.endRetry()));
  const buttons = slots(
    button("Back to the review", back, { class: retry.state === "solved" && "primary" }),
    hintButton(app, retry),
  );
  return {
    board: exerciseBoard(app, retry),
    panel: card("Try again", h("div", { class: "lesson", tabindex: 0 }, exerciseStatus(retry)), buttons),
  };
}

/** @type {(app: App, current: number) => View} */
function graphCard({ study, review, attempt }, current) {
  const [{ mainMoves, document }, { moments }] = [study, review];
  const moves = review.findings?.moves ?? [];
  const black = sideName(document.details, "black");
  /** @type {(move: ReviewedMove) => string | null} */
  const dot = (move) => move.fault ?? (moments.includes(move) ? "turning" : null);
  return card(
    `${black}'s chance`,
    graph({
      label: `${black}'s win chance, known for ${moves.length} of ${mainMoves.length} moves`,
      points: moves.map((move) => ({
        number: move.number,
        value: blacksChance(move.score, move.side),
        dot: dot(move),
      })),
      isFilled: true,
      scale: ["100%", "50%", "0%"],
      count: mainMoves.length,
      current,
      choose: (number) => attempt(study.goTo(mainMoves[number - 1])),
    }),
  );
}

/** @type {(app: App) => Screen} */
export function reviewScreen(app) {
  const { study, review, attempt } = app;
  const { position, mainMoves } = study;
  if (review.retry?.position) return retryScreen(app, review.retry);
  if (!position) return { panel: card("Review") };
  const { isRunning, isFinished, moments, findings } = review;
  const { moves = [], conclusion, turned_at, tree } = findings ?? {};
  const current = mainMoves.indexOf(study.node) + 1;
  const here = moments.find(({ number }) => number === current);

  // The better move was to be made before the mistake, whose stone is on the board.
  const landings = position.landings && [...position.landings, position.last ?? ""];
  const advised = here?.fault && study.isSettled ? pointsOfLine({ ...position, landings }, [here.best]) : [];
  const scene = { ...studyScene(app, position), faulted: here && study.node.fields.point, advised };

  const progress = `Reviewed ${moves.length} of ${mainMoves.length} moves${isRunning ? "…" : "."}`;
  const cut = moves.length < mainMoves.length ? ` The review ends at move ${moves.length}.` : "";
  const verdict = (conclusion ? sentence(conclusion) : "Neither side is far ahead at the end.") + cut;
  const lesson = here && `Move ${here.number}, ${here.played}. ${here.lesson || `Better is ${here.best}.`}`;
  const overview = card(
    "Review",
    momentButtons(app, here ?? moments.find(({ number }) => number === turned_at) ?? moments[0]),
    h(
      "div",
      { role: "status", class: "lesson", tabindex: 0 },
      lesson ? h("p", {}, lesson) : isFinished && h("p", { class: "headline" }, verdict),
      !isFinished && h("p", { class: "aside", "aria-hidden": "true" }, progress),
    ),
  );
  const keep = () => {
    review.keepAsNotes();
    attempt(app.show("analyse"));
  };
  const list = h(
    "ul",
    { class: "entries" },
    moments.map((move) => entry(app, move, mainMoves[move.number - 1])),
  );
  const signs = new Map(
    moments.flatMap(({ number, fault }) => (fault ? [[mainMoves[number - 1], FAULTS[fault].sign]] : [])),
  );
  const play = (/** @type {string} */ point) => study.play([moveName(position, point)]);
  const nothing = card("Review", h("p", {}, "There is no game to review yet. Play one, or open a file."));
  const actions = slots(
    button(isRunning ? "Stop" : "Review again", () =>
      attempt(isRunning ? Promise.resolve(review.stop()) : app.runReview()),
    ),
    button("Keep the lessons as notes", keep, { off: !isFinished || !tree }),
  );
  return {
    board: [[board(app, scene, { choose: play, ghost: position.to_move })].flat(2), studyStepper(app)],
    panel:
      mainMoves.length === 0
        ? nothing
        : [
            heading(app),
            overview,
            graphCard(app, current),
            card(
              "Mistakes",
              actions,
              moments.length > 0 ? list : aside(isFinished ? "Pentad finds none." : "None so far."),
            ),
            card("Moves", moveList(app, signs), whereabouts(app)),
          ],
    shared: sharedStudy(app, position),
  };
}
