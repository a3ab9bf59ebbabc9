// The opening explorer: what the database has for a study's position.

/** @import { Findings, Results } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { View } from "./dom.js" */

import { counted, describeScore } from "../state/words.js";
import { aside, button, card, textField } from "./controls.js";
import { h } from "./dom.js";

/** @type {(results: Results) => View} */
function resultsBar({ black, draws, white }) {
  const total = black + draws + white;
  const parts = Object.entries({ black, draws, white }).map(([kind, count]) =>
    count > 0
      ? h(
          "span",
          { class: kind, style: `flex: ${count}` },
          count / total > 0.2 && `${Math.round((100 * count) / total)}%`,
        )
      : null,
  );
  const label = `Black won ${black}, white won ${white}, ${draws} drawn`;
  return h("div", { class: "results", role: "img", "aria-label": label, title: label }, parts);
}

/** @type {(app: App, moves: Findings["moves"]) => View} */
function table({ study, attempt }, moves) {
  const heads = ["Move", "Games", "Results", "Score"].map((text) => h("th", { scope: "col" }, text));
  const rows = moves.map(({ move, games, results, score, note }) => {
    const play = button(move, () => attempt(study.play([move])), {
      class: note ? "move commented" : "move",
      title: note,
    });
    const cells = [play, games.toLocaleString("en"), resultsBar(results), score && describeScore(score)];
    return h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    );
  });
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows)));
}

/** @type {(app: App) => View} */
export function explorerCard(app) {
  const { analysis, engine, study, attempt } = app;
  if (!app.about?.database) return card("Explorer", aside("Start pentad web with --database to explore your games."));
  const { games, stored, moves = [], newest_games = [] } = analysis.explored ?? {};
  const analysed = stored?.score ? ` The stored analysis says: ${describeScore(stored.score)}.` : "";
  const links = newest_games.map(({ black, white, sgf, summary }) => {
    const how = { isGlance: true, stones: study.position?.stones.length };
    const open = async () => app.openTree((await engine.ask("read", { record: sgf })).tree, how);
    const label = [h("span", {}, `${black || "?"} – ${white || "?"}`), h("small", {}, summary)];
    return h(
      "li",
      {},
      button(label, () => attempt(open()), { class: "entry" }),
    );
  });
  const filter = (/** @type {string} */ player) => {
    analysis.player = player;
    attempt(analysis.explore());
  };
  // Typing must not replace a note that has not been shown yet.
  const noting = { rows: 2, readonly: !analysis.explored };
  return card(
    "Explorer",
    textField("Player", analysis.player, filter, { type: "search", placeholder: "Anyone" }),
    textField(
      "Note in the database",
      analysis.typedNote ?? stored?.note,
      (text) => attempt(analysis.note(text)),
      noting,
    ),
    aside(games === undefined ? "\u00a0" : `The database has ${counted(games, "game")} with this position.${analysed}`),
    moves.length > 0 && table(app, moves),
    links.length > 0 && h("ul", { class: "entries" }, links),
  );
}
