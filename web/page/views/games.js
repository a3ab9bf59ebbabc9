// The games and studies that this browser keeps, and those of the open file.

/** @import { App } from "../state/app.js" */
/** @import { Content, View } from "./dom.js" */
/** @import { Screen } from "./page.js" */

import { counted } from "../state/words.js";
import { aside, button, card, iconButton } from "./controls.js";
import { h } from "./dom.js";

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(title: string, summary: string, open: () => void, ...more: Content[]) => View} */
const entry = (title, summary, open, ...more) =>
  h("li", {}, button([h("strong", {}, title), h("small", {}, summary)], open, { class: "entry" }), ...more);

/** @type {(app: App) => Screen} */
export function gamesScreen(app) {
  const { library, attempt } = app;
  const { headers, collection } = library;
  /** @type {(title: string, kind: string, none: string) => View} */
  const shelf = (title, kind, none) => {
    const entries = (headers ?? [])
      .filter((header) => header.kind === kind)
      .map((header) =>
        entry(
          header.title,
          `${header.summary} · ${dates.format(header.saved)}`,
          () => attempt(app.openStored(header)),
          iconButton("close", `Delete ${header.title}`, () => attempt(library.remove(header))),
        ),
      );
    return card(title, entries.length > 0 ? h("ul", { class: "entries shelf" }, entries) : headers && aside(none));
  };
  const inFile = collection?.games.map(({ black, white, summary }, index) => {
    const open = () => attempt(app.openTree(library.read(collection.source, index + 1)));
    return entry(`${index + 1}. ${black || "?"} – ${white || "?"}`, summary, open);
  });
  return {
    panel: [
      shelf("Games", "game", "The games that you play are kept here, in this browser."),
      shelf("Studies", "study", "What you analyse or open is kept here, in this browser."),
      collection &&
        card(
          collection.source.name ?? "The pasted text",
          aside(`It has ${counted(collection.count, "game")}, and ${collection.games.length} are listed.`),
          h("ul", { class: "entries shelf" }, inFile),
        ),
    ],
  };
}
