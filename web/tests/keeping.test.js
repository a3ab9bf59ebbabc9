import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PENTAD, scratchFolder, startBrowser, startServer, User, visit } from "./harness.js";

const [browser, server] = await Promise.all([startBrowser(), startServer()]);
after(() => Promise.all([browser.close(), server.stop()]));

const MARKUP = "<img src=x onerror=alert(1)>";
const TWO_GAMES = `(;GM[4]SZ[15]PB[${MARKUP}]PW[Zoë];B[hh];W[ii]C[${MARKUP}])(;GM[4]SZ[9]PB[Ann];B[aa])`;

test("files are opened, dropped and pasted, and their text stays text", async (t) => {
  const user = await visit(t, browser, server.url);
  await user.openFile("two.sgf", `\ufeff${TWO_GAMES}`);
  await user.reads("i7", /White 2/);
  assert.equal(await user.page.getByLabel("Comment").inputValue(), MARKUP);
  const library = await user.save("RenLib");
  await user.go("Games");
  await user.sees(`${MARKUP} – Zoë`);
  assert.equal(await user.page.locator("main img").count(), 0);
  await user.findsNoBarrier();
  await user.page.getByRole("button", { name: /^2\. Ann/ }).click();
  await user.reads("a9", /Black 1/);

  await user.page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "no extension"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, Array.from(library));
  await user.reads("i7", /White 2/);
  await user.page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "1. H8 2. A1 3. B2\r\n");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await user.reads("b2", /Black 3/);
});

test("a file that cannot be read is named with its cause, and the game stays", async (t) => {
  const user = await visit(t, browser, server.url);
  await user.place("h8");
  await user.seesStones(2);
  await user.openFile("cut.sgf", "(;GM[4]SZ[15];B[hh];W[zz])");
  await user.sees(/cut\.sgf cannot be opened: .*move 2 is outside the 15x15 board/i);
  await user.openFile("huge.lib", Buffer.alloc(24 << 20));
  await user.sees("limit of 23 MiB");
  await user.page.goto(`${server.url}#moves=h8h8`);
  await user.sees("The link cannot be opened: at move 2 the point is occupied");
  await user.seesStones(2);
});

test("a position is shared as a link, a list and pictures", async (t) => {
  const user = await visit(t, browser, server.url);
  await user.openText("(;GM[4]SZ[15]RU[renju]AB[hh][ih]AW[aa]PL[W];W[bb];B[jh])");
  await user.seesStones(5);
  await user.press("Share");
  await user.findsNoBarrier();
  const link = await user.page.getByRole("textbox", { name: "Link to this position" }).inputValue();
  const friend = await visit(t, browser, link);
  await friend.reads("j8", /Black 2, last move/);
  await friend.seesStones(5);
  assert.equal(await friend.page.getByRole("combobox", { name: "Rule" }).inputValue(), "renju");
  await friend.openText("h8 i9");
  await friend.seesStones(2);
  assert.equal(String(await friend.save("Move list")).trim(), "h8i9");
  assert.match(String(await friend.save("SVG picture")), /^<svg/);
  assert.equal((await friend.save("PNG picture")).toString("latin1", 1, 4), "PNG");
});

test("two tabs that change one study both keep their work", async (t) => {
  const first = await visit(t, browser, `${server.url}#moves=h8`);
  await first.hasKept(/"h8"/);
  await first.seesStones(1);
  const second = await User.at(await first.page.context().newPage(), server.url);
  await second.seesStones(1);
  await first.place("a1");
  await first.hasKept(/"a1"/);
  await second.place("o15");
  await second.sees("this tab goes on with a copy");
  for (const [user, point] of [
    [first, "a1"],
    [second, "o15"],
  ]) {
    await user.page.reload();
    await user.reads(point, /White 2/);
  }
});

test("a store of version 1 opens", async (t) => {
  const user = await visit(t, browser, server.url);
  const sample = JSON.parse(readFileSync(new URL("samples/store-v1.json", import.meta.url), "utf8"));
  await user.page.goto(`${server.url}icon.svg`);
  await user.page.evaluate(async ({ documents, choices }) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    await done(indexedDB.deleteDatabase("pentad"));
    const opening = indexedDB.open("pentad", 1);
    opening.onupgradeneeded = () => {
      const headers = opening.result.createObjectStore("headers", { keyPath: "id" });
      const bodies = opening.result.createObjectStore("bodies");
      for (const { header, body } of documents) {
        headers.put(header);
        bodies.put(JSON.stringify(body), header.id);
      }
    };
    (await done(opening)).close();
    localStorage.setItem("pentad.v1.choices", JSON.stringify(choices));
  }, sample);
  await user.page.goto(server.url);
  await user.card("Renju 15×15").waitFor();
  await user.go("Games");
  await user.page.getByRole("button", { name: /^Ann – Pentad/ }).click();
  await user.reads("i9", /White 2/);
  await user.sees(/^4:[345]\d$/);
  await user.go("Games");
  await user.page.getByRole("button", { name: /^An old study/ }).click();
  await user.press("Last move");
  await user.reads("a1", /triangle/);
  await user.go("Review");
  await user.sees("Blunder");
  await user.go("Puzzles");
  await user.choose("From", "My games");
  await user.sees("1 of 1 are solved");
});

test("the analysis takes a win from the database, and says so", async (t) => {
  const database = join(scratchFolder(t), "book.pentad");
  const book = "(;SZ[15];B[hh];W[ii];B[kh];W[aa]SCORE[1 0 0 0 w])";
  execFileSync(PENTAD, ["database", database, "import", "--study", "-"], { input: book, stdio: "pipe" });
  const own = await startServer("--database", database);
  t.after(own.stop);
  const user = await visit(t, browser, `${own.url}#moves=h8i7k8`);
  await user.page.getByRole("button", { name: /^Win\s*\(stored\) a15/ }).waitFor();
});

test("the explorer shows the database, and writes a note to it", async (t) => {
  const database = join(scratchFolder(t), "club.pentad");
  const games =
    "(;GM[4]SZ[15]PB[Ann]RE[B+R];B[hh];W[ig])(;GM[4]SZ[15]RE[W+R];B[hh];W[hg])(;GM[4]SZ[15]RE[B+R];B[hh];W[gi];B[aa])";
  execFileSync(PENTAD, ["database", database, "import", "-"], { input: games, stdio: "pipe" });
  const own = await startServer("--database", database);
  t.after(own.stop);
  const user = await visit(t, browser, `${own.url}#moves=h8`);
  await user.sees("3 games with this position");
  await user.page.getByRole("img", { name: "Black won 2, white won 0, 0 drawn" }).waitFor();
  await user.findsNoBarrier();
  await user.page.getByLabel("Note in the database").fill("Ours");
  await user.card("Explorer").getByRole("table").getByRole("button").first().click();
  await user.sees("2 games with this position");
  assert.match(String(execFileSync(PENTAD, ["database", database, "show", "--moves", "h8"])), /Note: Ours/);
});
