import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PENTAD, scratchFolder, startBrowser } from "./harness.js";

const RESULTS = fileURLToPath(new URL("../../tests/samples/match-v1-searches.jsonl", import.meta.url));

test("a tournament's report steps through a game, with the page's board and chart", async (t) => {
  const file = join(scratchFolder(t), "report.html");
  execFileSync(PENTAD, ["report", RESULTS, "--html", file]);
  const browser = await startBrowser();
  t.after(() => browser.close());
  const [page, faults] = [await browser.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(pathToFileURL(file).href);
  const shown = () => Promise.all([".stone", ".winning"].map((part) => page.locator(part).count()));

  assert.deepEqual(faults, []);
  assert.deepEqual(await shown(), [9, 5]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await shown(), [8, 0]);
  await page.locator(".graph").click({ position: { x: 3, y: 20 } });
  assert.deepEqual(await shown(), [1, 0]);
  assert.match(await page.locator("#move").textContent(), /^Move 1 of 9: black h8/);
  assert.deepEqual(faults, []);
});
