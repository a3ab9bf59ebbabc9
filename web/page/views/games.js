// The games, studies and files that this browser keeps, and its bin.

/** @import { App } from "../state/app.js" */
/** @import { Header } from "../state/database.js" */
/** @import { Content, View } from "./dom.js" */
/** @import { Screen } from "./page.js" */

import { saveEverything } from "../state/backup.js";
import { download } from "../state/files.js";
import { counted } from "../state/words.js";
import { aside, button, card, iconButton, row, textField } from "./controls.js";
import { showDialog } from "./dialogs.js";
import { h } from "./dom.js";

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(key: string | number, title: string, summary: string, open: () => void, ...more: Content[]) => View} */
const entry = (key, title, summary, open, ...more) =>
  h("li", { key }, button([h("strong", {}, title), h("small", {}, summary)], open, { class: "entry" }), ...more);

/** @type {<T extends {title: string, summary: string}>(app: App, all: T[], none: string, view: (it: T) => View) => Content} */
function list({ library, changed }, all, none, view) {
  const found = library.matching(all);
  const more = () => {
    library.showMore();
    changed();
  };
  if (found.length === 0) return aside(all.length > 0 ? "None matches." : none);
  const rest = found.length - library.shown;
  return [
    h("ul", { class: "entries listed" }, found.slice(0, library.shown).map(view)),
    rest > 0 && row(button("Show more", more), aside(`There are ${rest.toLocaleString("en")} more.`)),
  ];
}

/** @type {(app: App) => View} */
function safetyCard(app) {
  const save = async () => download(await saveEverything(app), `pentad-${new Date().toISOString().slice(0, 10)}.json`);
  const risk = app.store.isPersistent
    ? "The browser has promised to keep all this until you clear its data."
    : "The browser may clear all this if it is short of room, or after a long absence.";
  return card(
    "Everything",
    aside(`${risk} A file of everything loads in any browser, and adds to what is there.`),
    row(
      button("Save everything", () => app.attempt(save())),
      button("Load a file", () => showDialog(app, "open")),
    ),
  );
}

/** @type {(app: App) => Screen} */
export function gamesScreen(app) {
  const { library, store, attempt, changed } = app;
  const { headers, collection } = library;
  if (!headers) return { panel: null };
  const binned = headers.filter((header) => header.binned);
  /** @type {(header: Header) => string} */
  const summaryOf = ({ summary, saved }) => `${summary} · ${dates.format(saved)}`;
  /** @type {(header: Header) => View} */
  const kept = (header) =>
    entry(
      header.id,
      header.title,
      summaryOf(header),
      () => attempt(app.openStored(header)),
      iconButton("bin", `Delete ${header.title}`, () => attempt(app.remove(header))),
    );
  /** @type {(header: Header) => View} */
  const deleted = (header) =>
    entry(header.id, `Restore ${header.title}`, summaryOf(header), () => attempt(store.bin(header.id, false)));
  /** @type {(game: {number: number, title: string, summary: string}) => View} */
  const inFile = ({ number, title, summary }) =>
    entry(number, title, summary, () => attempt(app.openTree(library.readGame(number), { isGlance: true })));
  /** @type {(kind: string) => Header[]} */
  const ofKind = (kind) => headers.filter((header) => header.kind === kind && !header.binned);
  const search = (/** @type {string} */ query) => {
    library.search(query);
    changed();
  };
  const close = () => {
    library.collection = null;
    changed();
  };
  return {
    panel: [
      card("Search", textField("Name, player, event or date", library.query, search, { type: "search" })),
      collection &&
        card(
          collection.label.title,
          row(button("Close this list", close), aside(`It has ${counted(collection.games.length, "game")}.`)),
          list(app, collection.games, "", inFile),
        ),
      card("Games", list(app, ofKind("game"), "The games that you play are kept here, in this browser.", kept)),
      card("Studies", list(app, ofKind("study"), "What you analyse or open is kept here, in this browser.", kept)),
      ofKind("collection").length > 0 && card("Files of games", list(app, ofKind("collection"), "", kept)),
      card(
        "Bin",
        list(app, binned, "What you delete waits here.", deleted),
        binned.length > 0 && row(button("Empty the bin", () => showDialog(app, "purge"))),
      ),
      safetyCard(app),
    ],
  };
}
