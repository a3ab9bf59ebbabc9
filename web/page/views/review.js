// Reviewing a study's main line.

/** @import { ReviewedMove } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Exercise } from "../state/exercise.js" */
/** @import { Node } from "../state/tree.js" */
/** @import { View } from "./dom.js" */
/** @import { Screen } from "./page.js" */

import { pointsOfLine } from "../state/points.js";
import { blacksChance, describeScore, sentence } from "../state/words.js";
import { sharedStudy, studyScene } from "./analyse.js";
import { board } from "./board.js";
import { aside, button, card, disc, row } from "./controls.js";
import { h } from "./dom.js";
import { exerciseBoard, exerciseStatus, hintButton } from "./exercise.js";
import { graph } from "./graph.js";
import { moveList, stepper, whereabouts } from "./moves.js";

const FAULTS = {
  mistake: { name: "Mistake", sign: "?" },
  blunder: { name: "Blunder", sign: "??" },
  missed_win: { name: "Missed win", sign: "?" },
};

/** @type {(app: App, move: ReviewedMove, node: Node | undefined) => View} */
function mistake(app, move, node) {
  const { study, review, attempt } = app;
  const { number, side, played, fault, lesson, best, score, best_score, best_line } = move;
  const showLine = async () => {
    await study.goTo(node?.parent);
    await study.playLine(best_line, 1);
  };
  const heading = [
    disc(side),
    h("strong", {}, `${number}. ${played}`),
    h("span", { class: `tag ${fault}` }, fault && FAULTS[fault].name),
    h("small", {}, `${describeScore(best_score)} → ${describeScore(score)}`),
  ];
  const isCurrent = node === study.node;
  return h(
    "li",
    { key: number },
    button(heading, () => attempt(study.goTo(node)), { class: "entry", "aria-current": isCurrent && "step" }),
    isCurrent && h("p", {}, lesson || `Better is ${best}.`),
    isCurrent &&
      row(
        button("Try again", () => attempt(review.tryAgain(move)), { class: "primary", off: review.isRunning }),
        button("Show the better line", () => attempt(showLine())),
      ),
  );
}

/** @type {(app: App, retry: Exercise) => Screen} */
function retryScreen(app, retry) {
  const back = () => app.attempt(Promise.resolve(app.review.endRetry()));
  const buttons = row(
    hintButton(app, retry),
    button("Back to the review", back, { class: retry.state === "solved" && "primary" }),
  );
  return { board: exerciseBoard(app, retry), panel: card("Try again", exerciseStatus(retry), buttons) };
}

/** @type {(app: App) => Screen} */
export function reviewScreen(app) {
  const { study, review, attempt } = app;
  const { position, mainMoves } = study;
  if (review.retry?.position) return retryScreen(app, review.retry);
  if (!position) return { panel: card("Review") };
  const { moves = [], conclusion } = review.findings ?? {};
  const faults = moves.filter(({ fault }) => fault);
  const current = mainMoves.indexOf(study.node) + 1;
  const here = faults.find(({ number }) => number === current);

  // The better move was to be made before the mistake, whose stone is on the board.
  const landings = position.landings && [...position.landings, position.last ?? ""];
  const advised = here ? pointsOfLine({ ...position, landings }, [here.best]) : [];
  const scene = { ...studyScene(app, position), faulted: here && study.node.fields.point, advised };

  const { isRunning, isFinished } = review;
  const progress = `Reviewed ${moves.length} of ${mainMoves.length} moves${isRunning ? "…" : "."}`;
  const verdict = conclusion ? sentence(conclusion) : "Neither side is far ahead at the end.";
  const overview = card(
    "Review",
    graph({
      label: `Black's win chance, known for ${moves.length} of ${mainMoves.length} moves`,
      points: moves.map(({ number, score, side, fault }) => ({ number, value: blacksChance(score, side), dot: fault })),
      isFilled: true,
      count: mainMoves.length,
      current,
      choose: (number) => attempt(study.goTo(mainMoves[number - 1])),
    }),
    !isFinished && aside(progress),
    h("div", { role: "status" }, isFinished && h("p", { class: "headline" }, verdict)),
    row(
      isRunning
        ? button("Stop", () => attempt(Promise.resolve(review.stop())))
        : button("Review again", () => attempt(review.run())),
      isFinished && review.annotated && button("Keep the lessons as notes", () => attempt(app.keepAnnotations())),
    ),
  );
  const list = h(
    "ul",
    { class: "entries" },
    faults.map((move) => mistake(app, move, mainMoves[move.number - 1])),
  );
  const signs = new Map(faults.map(({ number, fault }) => [mainMoves[number - 1], fault ? FAULTS[fault].sign : ""]));
  const nothing = card("Review", h("p", {}, "There is no game to review yet. Play one, or open a file."));
  return {
    board: [board(app, scene, { choose: (point) => study.play([point]), ghost: position.to_move }), stepper(app)],
    panel:
      mainMoves.length === 0
        ? nothing
        : [
            overview,
            card("Mistakes", faults.length > 0 ? list : aside(isFinished ? "Pentad finds none." : "None so far.")),
            card("Moves", moveList(app, signs), whereabouts(app)),
          ],
    shared: sharedStudy(app, position),
  };
}
