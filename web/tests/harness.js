// Starts what the browser tests need: a browser, `pentad web`, and a plain file host for the static site.
// PENTAD names the program, PENTAD_SITE the site's folder, and CHROMIUM or FIREFOX a browser that is not on PATH.
// PENTAD_SETUP has any of the words `firefox`, `phone`, `static` and `slow`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import { User } from "./user.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PENTAD = process.env.PENTAD ?? join(ROOT, "target/debug/pentad");
export const SITE = process.env.PENTAD_SITE ?? join(ROOT, "dist/site");
export const SETUP = new Set(process.env.PENTAD_SETUP?.split(" "));
// Firefox cannot be made to pass for a phone, so there only the size is a phone's.
export const CAN_TOUCH = !SETUP.has("firefox");
export const PHONE = { viewport: { width: 360, height: 740 }, ...(CAN_TOUCH && { hasTouch: true, isMobile: true }) };
export const DESKTOP = { viewport: { width: 1280, height: 800 }, hasTouch: false, isMobile: false };
export const SERVER_ONLY = { skip: SETUP.has("static") && "it needs pentad web" };
export const TOUCH_ONLY = { skip: !CAN_TOUCH && "it needs touch" };
const PATIENCE_MS = SETUP.has("slow") ? 180_000 : 40_000;

// The origins of the servers that tests have stopped.
const stopped = new Set();

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "pentad-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function startServer(...flags) {
  const port = flags.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(PENTAD, ["web", "--no-open", ...port, ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const [url] = await once(createInterface(child.stdout), "line");
  // A slow engine runs for 10 ms in every 100.
  const nudge = () => child.kill("SIGCONT") && setTimeout(() => child.kill("SIGSTOP"), 10);
  const slowing = SETUP.has("slow") && setInterval(nudge, 100);
  const stop = () => {
    clearInterval(slowing);
    stopped.add(new URL(url).origin);
    return child.kill(slowing ? "SIGKILL" : "SIGTERM") ? exited : undefined;
  };
  return { url, stop };
}

/** Serves the site under a sub-path, with no header but each file's type. */
export async function startHost() {
  const host = createServer(async (request, response) => {
    const name = request.url.match(/^\/games\/pentad\/([\w./-]*)$/)?.[1];
    const file = join(SITE, name || "index.html");
    const bytes = name === undefined ? null : await readFile(file).catch(() => null);
    response.writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(bytes);
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  const stop = () => host.close().closeAllConnections();
  return { url: `http://127.0.0.1:${host.address().port}/games/pentad/`, stop };
}

export function startBrowser() {
  const find = (...names) =>
    execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], { encoding: "utf8" }).trim();
  if (SETUP.has("firefox")) {
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox"),
    });
  }
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? find("chromium", "google-chrome") });
}

/** Starts a browser and the page's host for all the tests of a file. */
export async function startAll() {
  const [browser, host] = await Promise.all([startBrowser(), SETUP.has("static") ? startHost() : startServer()]);
  after(() => Promise.all([browser.close(), host.stop()]));
  return {
    browser,
    url: host.url,
    newUser: (t, fragment = "", options = {}) => visit(t, browser, host.url + fragment, options),
  };
}

/** Opens the page for a new user. The test fails if the page throws, or asks another host for anything. */
export async function visit(t, browser, url, options = {}) {
  const context = await browser.newContext({ ...(SETUP.has("phone") ? PHONE : DESKTOP), ...options });
  const faults = [];
  context.setDefaultTimeout(Number(process.env.PENTAD_PATIENCE_MS ?? PATIENCE_MS));
  context.on("weberror", (event) => {
    const { message, stack } = event.error();
    // Firefox logs a WebSocket to a stopped server as an error, although the page has handled it.
    const refused = `${message} ${stack}`.includes("establish a connection to the server");
    if (!(refused && stopped.has(new URL(url).origin))) faults.push(stack);
  });
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin && !request.url().startsWith("data:"))
      faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return User.at(await context.newPage(), url);
}
