// Input that belongs to the whole page: clicks, keys, dropped files and pasted text.

/** @import { Tree } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */

import { isBackup, loadEverything } from "../state/backup.js";
import { opening } from "../state/library.js";
import { endOf } from "../state/tree.js";
import { counted } from "../state/words.js";

/** A second tap that comes this soon and this near is part of a double tap. */
const DOUBLE_TAP = { ms: 350, pixels: 16 };

/** @type {(app: App, tree: Promise<Tree>) => Promise<void>} */
const open = (app, tree) => app.openTree(tree, { mode: app.mode === "review" ? "review" : "analyse" });

/** @param {App} app */
const boardOf = ({ mode, study, match }) =>
  ["analyse", "review"].includes(mode) ? study.document.details : match.game.terms.setting;

/** @type {(app: App, file: File | undefined) => void} */
export function openFile(app, file) {
  const load = async (/** @type {File} */ file) => {
    if (!(await isBackup(file))) return open(app, app.library.readFile(file, boardOf(app)));
    const added = await opening(file.name, () => loadEverything(app, file));
    await app.show("games");
    app.tell(`Added ${counted(added, "item")}, and kept all that was here.`);
  };
  if (file) app.attempt(load(file));
}

/** @type {(app: App, text: string) => void} */
export function openText(app, text) {
  app.attempt(open(app, app.library.readText(text, boardOf(app))));
}

/** @type {(event: Event, selector: string) => boolean} */
const isIn = ({ target }, selector) => target instanceof Element && target.closest(selector) !== null;

/** @type {(event: Event) => boolean} */
const isForField = (event) => isIn(event, "textarea, select, dialog, input:not([type=checkbox])");

/** @type {(app: App, event: KeyboardEvent) => Promise<void> | undefined} */
function stepInStudy({ study }, { key, ctrlKey, metaKey, shiftKey }) {
  const { node, document } = study;
  if (ctrlKey || metaKey) {
    const letter = key.toLowerCase();
    return ["z", "y"].includes(letter) ? study.revert(letter === "y" || shiftKey ? "redo" : "undo") : undefined;
  }
  if (key === "ArrowLeft") return study.goTo(node.parent);
  if (key === "ArrowRight") return study.goTo(node.children[0]);
  if (key === "ArrowUp" || key === "ArrowDown") return study.goAside(key === "ArrowUp" ? -1 : 1);
  if (key === "Home" || key === "End") return study.goTo(key === "Home" ? document.root : endOf(node));
}

/** @type {(app: App, event: KeyboardEvent) => Promise<void> | undefined} */
function step(app, event) {
  const { mode, match, review } = app;
  if (mode === "analyse" || (mode === "review" && !review.retry)) return stepInStudy(app, event);
  const shown = match.past?.moves ?? match.moveCount;
  const moves = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: match.moveCount }[event.key];
  return mode === "play" && moves !== undefined && !event.ctrlKey && !event.metaKey ? match.lookAt(moves) : undefined;
}

/**
 * A double click acts once, whatever has come under the pointer meanwhile. Any other action ends the last notice.
 * @type {(app: App) => void}
 */
function watchClicks(app) {
  let [isTouch, last] = [false, { time: -Infinity, x: 0, y: 0 }];
  const notePointer = (/** @type {PointerEvent} */ event) => {
    isTouch = event.pointerType === "touch";
    app.driving.claim();
  };
  const screen = (/** @type {MouseEvent} */ event) => {
    const { detail, timeStamp: time, clientX: x, clientY: y } = event;
    const isNear = time - last.time < DOUBLE_TAP.ms && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP.pixels;
    last = { time, x, y };
    if (!isIn(event, "button, [data-point]")) return;
    const isSecond = detail > 1 || (detail === 1 && isTouch && isNear);
    if (isSecond && !isIn(event, "[data-repeats]")) event.stopPropagation();
    else if (app.notice && !isIn(event, ".notice")) app.tell("");
  };
  addEventListener("pointerdown", notePointer, true);
  addEventListener("click", screen, true);
}

/** @type {(app: App) => void} */
export function listen(app) {
  watchClicks(app);
  addEventListener("keydown", () => app.driving.claim(), true);
  addEventListener("keydown", (event) => {
    const going = !event.defaultPrevented && !event.altKey && !isForField(event) && step(app, event);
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
  addEventListener("focus", () => app.driving.claim());
  document.addEventListener("visibilitychange", () => document.hidden || app.driving.claim());
  addEventListener("pagehide", () => app.driving.show(null));
  // A page that comes back from the browser's cache has missed the other tabs' changes.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
