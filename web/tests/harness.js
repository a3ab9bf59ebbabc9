// Starts what the browser tests need: Chromium, `pentad web`, and a plain file host for the static site.
// PENTAD names the program, PENTAD_SITE the site's folder, and CHROMIUM the browser if it is not on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PENTAD = process.env.PENTAD ?? join(ROOT, "target/debug/pentad");
export const SITE = process.env.PENTAD_SITE ?? join(ROOT, "dist/site");
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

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
  return { url, stop: () => (child.kill() ? exited : undefined) };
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
  const found = () =>
    execFileSync("sh", ["-c", "command -v chromium || command -v google-chrome"], { encoding: "utf8" });
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found().trim() });
}

/** Opens the page for a new user. The test fails if the page throws, or asks another host for anything. */
export async function visit(t, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const faults = [];
  context.setDefaultTimeout(30_000);
  context.on("weberror", (error) => faults.push(error.error().stack));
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

/** What a person does and sees, by the names that a screen reader would give. */
export class User {
  static async at(page, url) {
    await page.goto(url);
    await page.getByRole("grid").waitFor();
    return Object.assign(new User(), { page });
  }

  cell = (point) => this.page.locator(`[data-point="${point}"]`);
  button = (name) => this.page.getByRole("button", { name, exact: true });
  card = (name) => this.page.getByRole("region", { name, exact: true });
  press = (name) => this.button(name).first().click();
  go = (name) => this.page.getByRole("navigation").getByRole("button", { name }).click();
  sees = (text) => this.page.getByText(text).first().waitFor();
  reads = (point, text) => this.cell(point).and(this.page.getByLabel(text)).waitFor();

  async choose(label, option) {
    await this.page.getByRole("combobox", { name: label, exact: true }).selectOption({ label: option });
  }

  seesStones(count) {
    return this.page.waitForFunction((count) => document.querySelectorAll(".stone").length === count, count);
  }

  /** Clicks each point, and waits for its stone. */
  async place(...points) {
    for (const point of points) {
      await this.page.locator(".board.live").waitFor();
      await this.cell(point).click();
      await this.reads(point, /, (Black|White|X|O)\b/);
    }
  }

  async openText(text) {
    await this.press("Open");
    await this.page.getByLabel("Or text").fill(text);
    await this.press("Open the text");
  }

  async openFile(name, contents) {
    await this.press("Open");
    await this.page.getByLabel("A file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(contents) });
  }

  async save(format) {
    await this.press("Share");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(format)]);
    return readFileSync(await download.path());
  }

  /** Waits until the store has a document whose text matches. */
  async hasKept(pattern) {
    const bodies = async () => {
      const done = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const database = await done(indexedDB.open("pentad"));
      return done(database.transaction("bodies").objectStore("bodies").getAll());
    };
    for (let tries = 0; !(await this.page.evaluate(bodies)).some((body) => pattern.test(body)); tries++) {
      assert(tries < 300, `nothing like ${pattern} is kept`);
      await this.page.waitForTimeout(100);
    }
  }

  async findsNoBarrier() {
    await this.page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    const { violations } = await this.page.evaluate(() => axe.run());
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      [],
    );
  }
}
