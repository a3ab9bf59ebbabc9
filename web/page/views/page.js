// The frame of the page, around the screen of the current mode.

/** @import { Position, Tree } from "../engine/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Content, View } from "./dom.js" */

import { MODES } from "../state/app.js";
import { capital } from "../state/words.js";
import { analyseScreen } from "./analyse.js";
import { button, icon, iconButton } from "./controls.js";
import { dialogs, showDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { gamesScreen } from "./games.js";
import { playScreen } from "./play.js";
import { puzzlesScreen } from "./puzzles.js";
import { reviewScreen } from "./review.js";

/**
 * What can be saved: the whole tree, and the line to the position on the board.
 * @typedef {{tree: Tree, line: Tree, position: Position, title: string}} Shared
 * @typedef {{board?: Content, panel: Content, shared?: Shared | null}} Screen
 */

const SCREENS = {
  play: playScreen,
  analyse: analyseScreen,
  review: reviewScreen,
  puzzles: puzzlesScreen,
  games: gamesScreen,
};

/** @type {(app: App, canShare: boolean) => View} */
function masthead(app, canShare) {
  const off = !app.about;
  const tabs = MODES.map((mode) => {
    const show = () => app.attempt(app.show(mode));
    return button(capital(mode), show, { off, "aria-current": mode === app.mode && "page" });
  });
  const isDark =
    (app.preferences.now.theme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const switchTheme = () => {
    app.preferences.update(() => ({ theme: isDark ? "light" : "dark" }));
    app.changed();
  };
  return h(
    "header",
    { class: "masthead" },
    h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "Pentad"),
    h("nav", { "aria-label": "Modes" }, tabs),
    h(
      "div",
      { class: "row" },
      button([icon("open"), h("span", {}, "Open")], () => showDialog(app, "open"), { class: "plain", off }),
      button([icon("share"), h("span", {}, "Share")], () => showDialog(app, "share"), {
        class: "plain",
        off: !canShare,
      }),
      iconButton("theme", isDark ? "Use the light theme" : "Use the dark theme", switchTheme),
    ),
  );
}

/** @type {(app: App, isStatic: boolean) => View} */
function notices(app, isStatic) {
  const { notice, engine, tell } = app;
  const lost = isStatic
    ? "The engine could not be loaded. Reload the page to try again."
    : "The connection to Pentad is lost. Your game is kept, and the page reconnects once pentad web runs again.";
  const undo = () => {
    tell("");
    notice?.undo?.();
  };
  return h(
    "div",
    { class: "notices", role: "alert" },
    engine.isLost && h("div", { class: "notice error" }, h("p", {}, lost)),
    notice &&
      h(
        "div",
        { class: notice.isError ? "notice error" : "notice" },
        h("p", {}, notice.text),
        notice.undo && button("Undo", undo),
        iconButton("close", "Dismiss", () => tell("")),
      ),
  );
}

/** @type {(app: App, isStatic: boolean) => Content} */
export function page(app, isStatic) {
  /** @type {Screen} */
  const { board, panel, shared } = app.about ? SCREENS[app.mode](app, app.about, isStatic) : { panel: null };
  return [
    masthead(app, Boolean(shared)),
    h(
      "main",
      { class: board ? app.mode : `${app.mode} boardless` },
      board && h("div", { class: "table" }, board),
      h("div", { class: "side" }, h("div", { class: "panel", key: app.mode }, panel), notices(app, isStatic)),
    ),
    [dialogs(app, shared)].flat(2),
  ];
}
