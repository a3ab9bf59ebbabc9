import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { PENTAD, SERVER_ONLY, scratchFolder, startAll, startServer, visit } from "./harness.js";

const { browser, url, newUser } = await startAll();

const MARKUP = "<img src=x onerror=alert(1)>";
const TWO_GAMES = `(;GM[4]SZ[15]PB[${MARKUP}]PW[Zoë];B[hh];W[ii]C[${MARKUP}])(;GM[4]SZ[9]PB[Ann];B[aa])`;

test("files are opened, dropped and pasted, and their text stays text", async (t) => {
  const user = await newUser(t);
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
    document.body.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  });
  await user.reads("b2", /Black 3/);
});

test("a file that cannot be read is named with its cause, and the game stays", async (t) => {
  const user = await newUser(t);
  await user.place("h8");
  await user.seesStones(2);
  await user.openFile("cut.sgf", "(;GM[4]SZ[15];B[hh];W[zz])");
  await user.sees(/cut\.sgf cannot be opened: .*move 2 is outside the 15x15 board/i);
  await user.openFile("huge.lib", Buffer.alloc(24 << 20));
  await user.sees("limit of 23 MiB");
  await user.page.goto(`${url}#moves=h8h8`);
  await user.sees("The link cannot be opened: at move 2 the point is occupied");
  await user.seesStones(2);
});

test("a position is shared as a link, a list and pictures", async (t) => {
  const user = await newUser(t);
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

test("a picture has the marks and the letters", async (t) => {
  const user = await newUser(t);
  await user.openText("(;GM[4]SZ[15];B[hh];AB[cc];W[dd]TR[aa]LB[bb:Q])");
  await user.reads("a15", /triangle/);
  const picture = String(await user.save("SVG picture"));
  assert.match(picture, /l9 15h-18z.*>Q</);
  assert.equal(picture.match(/r="16"/g).length, 3);
});

test("what names no rule is read for the board that is shown, and the page says so", async (t) => {
  const user = await newUser(t, "#rule=renju&moves=h8");
  await user.seesStones(1);
  await user.openText("1. h8 i9 2. j7");
  await user.sees(/It names no rule, so it is read as .*renju/);
  await user.openFile("Kagetsu.lib", await user.save("RenLib"));
  await user.sees(/^Kagetsu Renju 15×15/);
  await user.openText(`${url}#game=connect4&moves=4453`);
  await user.sees("Connect Four 7×6 · 4 moves");
  await user.openFile("mine.pos", await user.save("Move list"));
  await user.sees(/^mine Connect Four 7×6 · 4 moves/);
  await user.press("Share");
  await (await visit(t, browser, await user.field("Link to this position").inputValue())).seesStones(4);
});

test("only our own links are links, and their errors are in words", async (t) => {
  const user = await newUser(t, "#moves=h8i9");
  await user.openText("https://example.org/news#top");
  await user.sees("The text cannot be opened");
  await user.openText(`${url}#game=chess`);
  await user.sees(/The link cannot be opened: .*chess/);
  assert.doesNotMatch(await user.page.getByRole("alert").innerText(), /column|expected/);
  await user.seesStones(2);
  await user.openText("https://www.playok.com/p/?g=gm+h8i9j7#3");
  await user.seesStones(3);
});

test("a file of 60,000 games can be searched, and is there after a reload", async (t) => {
  const user = await newUser(t);
  const games = Array.from(
    { length: 60_000 },
    (_, n) => `(;SZ[15]PB[${n === 59_998 ? "Zoë Last" : `P${n}`}];B[${n === 59_998 ? "aa" : "hh"}])`,
  );
  await user.openFile("many.sgf", games.join("\n"));
  await user.sees("This is game 1 of 60000");
  await user.go("Games");
  await user.reload();
  await user.sees("It has 60,000 games.");
  await user.page.getByRole("searchbox").fill("last zoe");
  await user.lists("many.sgf", 1);
  await user.entry(/^59999\. Zoë/).click();
  await user.reads("a15", /Black 1/);
});

test("a game's details are shown, edited and saved, and a result goes with its moves", async (t) => {
  const user = await newUser(t);
  await user.openText("(;GM[4]SZ[15]PB[Ann]PW[Bob]RE[W+R]GC[Late];B[hh];W[ii];B[aa])");
  await user.sees("Ann – Bob Freestyle 15×15 · 3 moves · White wins");
  assert.equal(await user.field("Remark").inputValue(), "Late");
  await user.field("White").fill("Bea");
  await user.field("Comment").fill("150ms");
  const saved = await user.save("SGF");
  assert.match(String(saved), /PW\[Bea\].*RE\[W\+R/);
  await user.press("Delete from here");
  assert.doesNotMatch(String(await user.save("SGF")), /RE\[/);
  await user.openFile("again.sgf", saved);
  await user.finds(() => user.field("Comment").inputValue(), "150ms");
});

test("the analysis takes a win from the database, and says so", SERVER_ONLY, async (t) => {
  const database = join(scratchFolder(t), "book.pentad");
  const book = "(;SZ[15]RU[renju];B[hh];W[ii];B[kh];W[aa]SCORE[1 0 0 0 w])";
  execFileSync(PENTAD, ["database", database, "import", "--study", "-"], { input: book, stdio: "pipe" });
  const own = await startServer("--database", database);
  t.after(own.stop);
  const user = await visit(t, browser, `${own.url}#rule=renju&moves=h8i7k8`);
  await user.page.getByRole("button", { name: /^Win\s*\(stored\) a15/ }).waitFor();
});

test("the explorer shows the database, and writes a note to it", SERVER_ONLY, async (t) => {
  const database = join(scratchFolder(t), "club.pentad");
  const games =
    "(;GM[4]SZ[15]PB[Ann]RE[B+R];B[hh];W[ig];B[ab])(;GM[4]SZ[15]RE[W+R];B[hh];W[hg])(;GM[4]SZ[15]RE[B+R];B[hh];W[gi];B[aa])";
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
  await user.page.getByRole("searchbox", { name: "Player" }).fill("ann");
  await user.sees("1 game with this position");
  await user.entry(/^Ann/).click();
  await user.sees(/^Ann – \? .* 3 moves · Black wins/);
  await user.reads("i9", /White 2, last move/);
  assert.match(String(await user.save("SGF")), /RE\[B\+R.*;B\[ab\]/s);
});
