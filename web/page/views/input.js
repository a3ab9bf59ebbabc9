// Input that belongs to the whole page: keys, dropped files and pasted text.

/** @import { App } from "../state/app.js" */

import { endOf } from "../state/tree.js";

/** @type {(app: App, file: File | undefined) => void} */
export function openFile(app, file) {
  if (file) app.attempt(app.openTree(app.library.readFile(file), app.mode === "review" ? "review" : "analyse"));
}

/** @type {(app: App, text: string) => void} */
export function openText(app, text) {
  const setting = app.mode === "play" ? app.match.body.terms.setting : app.study.details;
  app.attempt(app.openTree(app.library.readText(text, setting), app.mode === "review" ? "review" : "analyse"));
}

/** @type {(event: Event) => boolean} */
const isForField = ({ target }) =>
  target instanceof Element && target.closest("textarea, select, dialog, input:not([type=checkbox])") !== null;

/** @type {(app: App, key: string) => Promise<void> | undefined} */
function step({ study }, key) {
  const { node, root } = study;
  if (key === "ArrowLeft") return study.goTo(node.parent);
  if (key === "ArrowRight") return study.goTo(node.children[0]);
  if (key === "ArrowUp" || key === "ArrowDown") return study.goAside(key === "ArrowUp" ? -1 : 1);
  if (key === "Home" || key === "End") return study.goTo(key === "Home" ? root : endOf(node));
}

/** @type {(app: App) => void} */
export function listen(app) {
  addEventListener("keydown", (event) => {
    const isStudying = app.mode === "analyse" || (app.mode === "review" && !app.review.retry);
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || isForField(event);
    const going = isStudying && !isTaken && step(app, event.key);
    if (!going) return;
    event.preventDefault();
    app.attempt(going);
  });
  addEventListener("paste", (event) => {
    const [file, text] = [event.clipboardData?.files[0], event.clipboardData?.getData("text")];
    if (isForField(event)) return;
    if (file) openFile(app, file);
    else if (text) openText(app, text);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const [file, text] = [event.dataTransfer?.files[0], event.dataTransfer?.getData("text")];
    if (!file && isForField(event)) return;
    event.preventDefault();
    if (file) openFile(app, file);
    else if (text) openText(app, text);
  });
  document.addEventListener("visibilitychange", () => {
    app.study.autosave.flush();
    if (app.match.clock && app.match.hasBegun && !app.match.result) app.match.autosave.save();
    if (app.mode === "games") app.attempt(app.library.refresh());
  });
}
