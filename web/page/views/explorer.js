// The opening explorer: what the database has for a study's position.

/** @import { Findings, Results } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { View } from "./dom.js" */

import { settingOf } from "../state/points.js";
import { counted, describeScore } from "../state/words.js";
import { aside, button, card, field, textOf } from "./controls.js";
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
    const play = button(move, () => attempt(study.playLine([move])), {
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
  const { analysis, library, study, attempt } = app;
  if (!app.about?.database) return card("Explorer", aside("Start pentad web with --database to explore your games."));
  if (!analysis.explored) return card("Explorer", aside("\u00a0"));
  const { games, stored, moves, newest_games } = analysis.explored;
  const analysed = stored?.score ? ` The stored analysis says: ${describeScore(stored.score)}.` : "";
  const links = newest_games.map(({ black, white, moves, summary }) => {
    const read = async () => ({
      ...(await library.read({ ...settingOf(study.details), record: moves })),
      black,
      white,
    });
    const label = [h("span", {}, `${black || "?"} – ${white || "?"}`), h("small", {}, summary)];
    return h(
      "li",
      {},
      button(label, () => attempt(app.openTree(read())), { class: "entry" }),
    );
  });
  const onchange = (/** @type {Event} */ event) => attempt(analysis.note(textOf(event)));
  return card(
    "Explorer",
    aside(`The database has ${counted(games, "game")} with this position.${analysed}`),
    moves.length > 0 && table(app, moves),
    links.length > 0 && h("ul", { class: "entries" }, links),
    field("Note in the database", h("textarea", { rows: 2, value: stored?.note ?? "", onchange })),
  );
}
