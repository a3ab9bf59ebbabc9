import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { SITE, startBrowser, startHost, visit } from "./harness.js";

const [browser, host] = await Promise.all([startBrowser(), startHost()]);
after(() => Promise.all([browser.close(), host.stop()]));

test("the site is at most 3 MB compressed", () => {
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const sizes = files.map((file) => gzipSync(readFileSync(join(file.parentPath, file.name))).length);
  assert(sizes.reduce((sum, size) => sum + size) <= 3e6);
});

test("it plays under a sub-path, and then without its host", async (t) => {
  const own = await startHost();
  t.after(own.stop);
  const user = await visit(t, browser, own.url);
  await user.place("h8");
  await user.seesStones(2);
  await user.page.evaluate(() => navigator.serviceWorker.ready);
  own.stop();
  await user.page.reload();
  await user.seesStones(2);
  await user.place("a1");
  await user.seesStones(4);
  await user.go("Puzzles");
  await user.sees("Find the win for");
});

test("it analyses, and a new position ends a search of half an hour", async (t) => {
  const user = await visit(t, browser, `${host.url}#rule=renju&moves=h8i9`);
  await user.sees(/For Black · depth \d\d/);
  await user.press("Stop");
  await user.press("Go deeper");
  await user.place("j7");
  await user.sees(/For White · depth \d/);
  await user.openText("h8 a1 i8 a3 j8 a5");
  await user.sees("Win in 2");
  await user.press("By fours");
  await user.sees("Black wins by fours.");
});

test("it plays the small games, and reads and writes files", async (t) => {
  const user = await visit(t, browser, host.url);
  await user.choose("Opponent", "Full strength");
  await user.choose("Game", "Connect Four");
  await user.card("Connect Four 7×6").waitFor();
  await user.cell("d1").click();
  await user.seesStones(2);
  await user.openText("(;GM[4]SZ[15];B[hh];W[ii])");
  await user.reads("i7", /White 2/);
  await user.openFile("again.lib", await user.save("RenLib"));
  await user.sees(/^again/);
  await user.go("Games");
  await user.page.waitForFunction(() => document.querySelectorAll("[aria-label=Studies] li").length === 2);
});
