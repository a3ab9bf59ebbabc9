// Joins the engine, the state and the views. The folder engine also holds that of the npm package, once it is served.

import { connect as connectWorkers } from "./engine/browser.js";
import { connectSocket } from "./engine/socket.js";
import { App } from "./state/app.js";
import { isOurLink } from "./state/link.js";
import { mount } from "./views/dom.js";
import { listen } from "./views/input.js";
import { page } from "./views/page.js";

const TICK_MS = 100;

const root = document.documentElement;
const isStatic = root.dataset.engine === "worker";
const draw = mount(/** @type {HTMLElement} */ (document.getElementById("page")));
let isDue = false;

// All the changes of one task are drawn together. Frames would not do, since a hidden tab has none.
function changed() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    root.dataset.theme = app.preferences.now.theme;
    draw(page(app, isStatic));
    app.rememberPlace();
  });
}

const app = new App(isStatic ? connectWorkers : connectSocket, changed);

function followLink() {
  const fragment = location.hash;
  if (!isOurLink(fragment)) return;
  // The position becomes a study, which a reload should go on with.
  history.replaceState(null, "", location.pathname);
  app.attempt(app.openTree(app.library.readLink(fragment)));
}

app.attempt(
  app.start().then(() => {
    listen(app);
    setInterval(() => app.match.tick(), TICK_MS);
    addEventListener("hashchange", followLink);
    followLink();
    // Without HTTPS there is no service worker, and the site then needs its host.
    if (isStatic) navigator.serviceWorker?.register("offline.js").catch(console.warn);
  }),
);
