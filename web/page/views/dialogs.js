// The dialogs that open and share games, and empty the bin.

/** @import { App } from "../state/app.js" */
/** @import { Content, View } from "./dom.js" */
/** @import { Shared } from "./page.js" */

import { linkTo } from "../state/link.js";
import { moveName } from "../state/points.js";
import { counted } from "../state/words.js";
import { aside, button, field, iconButton, row } from "./controls.js";
import { h } from "./dom.js";
import { openFile, openText } from "./input.js";

/** @type {"open" | "share" | "purge" | null} */
let shown = null;

/** @type {(app: App, which: typeof shown) => void} */
export function showDialog(app, which) {
  shown = which;
  app.changed();
}

/** @type {(app: App, title: string, ...content: Content[]) => View} */
function dialog(app, title, ...content) {
  const props = {
    key: title,
    "aria-label": title,
    onclose: () => showDialog(app, null),
    drawn: (/** @type {HTMLDialogElement} */ element) => element.open || element.showModal(),
  };
  return h("dialog", props, h("header", {}, h("h2", {}, title), iconButton("close", "Close", close)), ...content);
}

// Closing it, unlike removing it, gives the focus back to the button that opened it.
function close() {
  shown = null;
  document.querySelector("dialog")?.close();
}

/** @type {(app: App) => View} */
function openDialog(app) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    close();
    openFile(app, target.files?.[0]);
  };
  const paste = () => {
    const text = /** @type {HTMLTextAreaElement} */ (document.querySelector("dialog textarea")).value;
    close();
    openText(app, text);
  };
  return dialog(
    app,
    "Open a game",
    field("A file", h("input", { type: "file", onchange })),
    aside(
      "SGF, RenLib, Piskvork, Yixin, RenjuNet, PlayOK, a proof and more. You can also drop or paste one on the page.",
    ),
    field("Or text: moves, a record or a link", h("textarea", { rows: 4, placeholder: "h8 i9 i7" })),
    row(button("Open the text", paste, { class: "primary" })),
  );
}

/** @type {(app: App, shared: Shared) => View} */
function shareDialog(app, shared) {
  const { line, position, title } = shared;
  /** @type {(label: string, value: string) => View} */
  const copiable = (label, value) => {
    const input = h("input", {
      readonly: true,
      value,
      onfocus: (/** @type {{target: HTMLInputElement}} */ { target }) => target.select(),
    });
    const copy = async () => {
      close();
      await navigator.clipboard.writeText(value);
      app.tell("Copied.");
    };
    const copier = navigator.clipboard && button("Copy", () => app.attempt(copy()), { "aria-label": `Copy: ${label}` });
    return h("div", { class: "copiable" }, field(label, input), copier);
  };
  /** @type {(label: string, format: string, isWhole?: boolean) => View} */
  const saver = (label, format, isWhole = false) =>
    button(label, () => {
      close();
      app.attempt(app.library.save(isWhole ? shared.tree : line, format, title));
    });
  const moves = line.nodes
    .flatMap(({ point }) => (point ? moveName(position, point) : []))
    .join(position.landings ? " " : "");
  return dialog(
    app,
    "Save and share",
    copiable("Link to this position", linkTo(position)),
    moves && position.stones.every(({ number }) => number) && copiable("Moves so far", moves),
    h("h3", {}, "Save all, with variations and notes"),
    row(saver("SGF", "sgf", true), position.game === "gomoku" && saver("RenLib", "lib", true)),
    h("h3", {}, "Save this position"),
    row(saver("Move list", "pos"), saver("PNG picture", "png"), saver("SVG picture", "svg")),
  );
}

/** @type {(app: App) => View} */
function purgeDialog(app) {
  const ids = (app.library.headers ?? []).flatMap(({ id, binned }) => (binned ? id : []));
  const purge = () => {
    close();
    app.attempt(app.store.purge(ids));
  };
  return dialog(
    app,
    "Empty the bin",
    h("p", {}, `This deletes ${counted(ids.length, "item")} for good, and cannot be undone.`),
    row(button("Keep them", close, { class: "primary" }), button("Delete for good", purge)),
  );
}

/** @type {(app: App, shared: Shared | null | undefined) => Content} */
export function dialogs(app, shared) {
  if (shown === "share") return shared && shareDialog(app, shared);
  return shown && (shown === "open" ? openDialog(app) : purgeDialog(app));
}
