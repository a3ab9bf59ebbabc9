// What the engine says of a study's position: its best lines, and forced wins.

/** @import { Position, Verdict } from "../engine/types.js" */
/** @import { Question } from "../state/analysis.js" */
/** @import { App } from "../state/app.js" */
/** @import { Content, View } from "./dom.js" */

import { opposite } from "../state/points.js";
import { compactly, counted, describeScore, sentence, sideName } from "../state/words.js";
import { aside, button, card, row, select, slots, toggle } from "./controls.js";
import { h } from "./dom.js";
import { times } from "./drawing.js";

const LINE_COUNTS = [1, 2, 3, 5, 8].map((count) => [String(count), String(count)]);
const OFFER_COUNTS = [["0", "As the record says"], ...times(8, (less) => [String(less + 1), String(less + 1)])];

/**
 * A button that shows a line on the board while it is pointed at.
 * @type {(app: App, label: Content, moves: string[], click: () => Promise<unknown>, kind?: string) => View}
 */
export function lineButton(app, label, moves, click, kind = "line") {
  /** @type {(line: string[] | null) => void} */
  const preview = (line) => {
    app.analysis.preview = line;
    app.changed();
  };
  return button(label, () => app.attempt(click()), {
    class: kind,
    onpointermove: (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && preview(moves),
    onfocus: (/** @type {{target: Element}} */ { target }) => target.matches(":focus-visible") && preview(moves),
    onpointerleave: () => preview(null),
    onblur: () => preview(null),
  });
}

/** @type {(app: App, position: Position) => View} */
export function chanceBar({ analysis }, position) {
  const { result } = position;
  const chance = result ? (result === "draw" ? 0.5 : Number(result === "black")) : analysis.chance;
  if (chance === null) return h("div", { class: "bar unknown" });
  const percent = Math.round(chance * 100);
  const label = `${sideName(position, "black")}'s chance`;
  const props = { class: "bar", role: "meter", "aria-label": label, "aria-valuenow": percent };
  return h("div", { ...props, title: `${label}: ${percent}%`, style: `--black: ${percent}%` });
}

/**
 * What the opening rule leaves to decide here.
 * @type {(app: App, position: Position) => View | null}
 */
export function openingCard({ analysis, study, attempt }, { stones, rule }) {
  if (!analysis.isInOpening) return null;
  const { decisions = [], fifths = [] } = analysis.advice ?? {};
  const declare = (/** @type {string} */ count) => {
    [analysis.offers, analysis.advice] = [Number(count), null];
    attempt(analysis.search());
  };
  const fifth = fifths.map(({ move, score }) =>
    button(`${move} ${describeScore(score)}`, () => attempt(study.play([move]))),
  );
  return card(
    "Opening",
    rule === "renju" &&
      stones.length === 4 &&
      row(select("Fifth moves", String(analysis.offers), OFFER_COUNTS, declare)),
    decisions.map(({ text }) => h("p", {}, sentence(text))),
    decisions.length === 0 &&
      aside(analysis.found ? "The rule leaves nothing to decide here." : "The analysis tells what to decide."),
    fifth.length > 0 && row(h("small", {}, "The best fifth moves:"), fifth),
  );
}

const SOURCES = new Map([
  ["mark", "marked"],
  ["book", "book"],
]);

/** @type {(app: App, position: Position, question: Question, verdict: Verdict) => Content} */
function answer(app, position, question, { result, line, threat, defences, undecided, limit }) {
  const { study } = app;
  const [mover, other] = [sideName(position, position.to_move), sideName(position, opposite(position.to_move))];
  if (question === "defences" && threat && defences) {
    if (threat.length === 0) return h("p", {}, `Pentad finds no threat by ${other}${limit ? ` within ${limit}` : ""}.`);
    const choices = defences.map((move) => button(move, () => app.attempt(study.play([move]))));
    const rest = defences.length > 0 ? `${mover} has ${counted(defences.length, "defence")}:` : "There is no defence.";
    const doubt = undecided?.length
      ? aside(`Of these, ${undecided.length} were still undecided after ${limit}.`)
      : null;
    return [h("p", {}, `${other} threatens ${threat.join(" ")}. ${rest}`), row(choices), doubt];
  }
  const method = question === "fours" ? " by fours" : "";
  if (result === "unknown")
    return h("p", {}, `No win${method} for ${mover} was found${limit ? ` within ${limit}` : ""}.`);
  const words = result === "draw" ? "Best play draws." : `${result === "win" ? mover : other} wins${method}.`;
  const label = [h("b", {}, "Play it"), h("span", {}, line.join(" "))];
  return [h("p", {}, words), line.length > 0 && lineButton(app, label, line, () => study.play(line))];
}

/** @type {(app: App, position: Position) => View} */
export function engineCard(app, position) {
  const { analysis, preferences, study, attempt } = app;
  const { found, solving, isSearching, canSearch } = analysis;
  const { isAnalysing, lines } = preferences.now;
  /** @type {(change: {isAnalysing: boolean, lines?: number}) => void} */
  const adjust = (change) => {
    preferences.update(() => change);
    attempt(change.isAnalysing ? analysis.search() : Promise.resolve(analysis.stop()));
  };
  // Each line has its place before it is found, so that what is below does not jump.
  const rows = times(lines, (index) => {
    const line = found?.lines[index];
    if (!line) return h("div", { class: "line" });
    const source = line.source ? `(${SOURCES.get(line.source) ?? "stored"}) ` : "";
    const label = [h("b", {}, describeScore(line.score)), h("span", {}, source + line.moves.join(" "))];
    return lineButton(app, label, line.moves, () => study.play(line.moves.slice(0, 1)));
  });
  const effort =
    found && `For ${sideName(position, found.to_move)} · depth ${found.depth} · ${compactly(found.nodes)} nodes`;
  const isBusy = isSearching || (solving !== null && !solving.verdict);
  /** @type {(label: string, question: Question) => View} */
  const ask = (label, question) => button(label, () => attempt(analysis.solve(question)), { off: !canSearch });
  return card(
    "Engine",
    h("div", { class: "candidates" }, rows),
    aside(effort || "\u00a0", found && analysis.excluded.size > 0 && ` · without ${[...analysis.excluded].join(" ")}`),
    row(
      toggle("Live analysis", isAnalysing, (isOn) => adjust({ isAnalysing: isOn })),
      select("Lines", String(lines), LINE_COUNTS, (it) => adjust({ isAnalysing, lines: Number(it) })),
    ),
    slots(
      button("Go deeper", () => attempt(analysis.search(true)), { off: !canSearch }),
      button("Stop", () => attempt(Promise.resolve(analysis.stop())), { off: !isBusy }),
    ),
    slots(
      ask("Find a win", "win"),
      position.game === "gomoku" && [ask("By fours", "fours"), ask("Defences", "defences")],
    ),
    h(
      "div",
      { role: "status", class: "verdict" },
      solving && (solving.verdict ? answer(app, position, solving.question, solving.verdict) : aside("Searching…")),
    ),
  );
}
