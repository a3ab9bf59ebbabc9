import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startAll } from "./harness.js";

const { url, newUser } = await startAll();

/** The seconds on each player's clock. */
const clocks = async (user) =>
  (await user.page.getByRole("timer").allInnerTexts()).map((text) =>
    text.split(":").reduce((m, s) => m * 60 + Number(s)),
  );

async function timedGame(t, clock) {
  const user = await (await newUser(t)).playsPerson();
  await user.choose("Clock", clock);
  await user.page.getByRole("timer").first().waitFor();
  await user.place("h8");
  return user;
}

test("each keystroke is kept, even in a large tree and with the focus still in its field", async (t) => {
  const user = await newUser(t);
  const cells = [..."abcdefgh"].flatMap((x) => [..."abcdefgh"].map((y) => x + y));
  const replies = (first) => cells.flatMap((it) => (it === first ? [] : `(;W[${it}])`)).join("");
  await user.openFile("large.sgf", `(;GM[4]SZ[15]${cells.map((it) => `(;B[${it}]${replies(it)})`).join("")})`);
  await user.sees("4,096 moves");
  for (const name of ["Comment", "Title"]) {
    await user.field(name).pressSequentially("Mine");
    await user.reload();
    await user.finds(() => user.field(name).inputValue(), /Mine/);
  }
  await user.openText("(;GM[4]SZ[15]C[Only this.])");
  await user.sees("0 moves");
  await user.reload();
  await user.finds(() => user.field("Comment").inputValue(), "Only this.");
});

test("a change that the database never got is taken from the journal", async (t) => {
  const user = await newUser(t, "#moves=h8");
  await user.seesStones(1);
  await user.page.evaluate(() => {
    IDBDatabase.prototype.transaction = () => {
      throw new Error("gone");
    };
  });
  await user.field("Comment").fill("Saved");
  await user.reload();
  await user.finds(() => user.field("Comment").inputValue(), "Saved");
});

test("a review's notes join the user's own, and a move after a reviewed game is a variation", async (t) => {
  const user = await newUser(t);
  await user.reviews("h8 d4 i8 e4 o15 f4 j8 a1");
  await user.place("b2");
  await user.go("Analyse");
  await user.field("Comment").fill("My own");
  await user.go("Review");
  await user.press("Keep the lessons as notes");
  await user.card("Engine").waitFor();
  const saved = String(await user.save("SGF"));
  assert.match(saved, /;B\[bn\]C\[My own\]/);
  assert.match(saved, /^[^)]*;W\[ao\][^;)]*The win was[^;)]*\)/);
  await user.go("Review");
  await user.sees("Missed win");
});

test("looking back through a game, or taking back its end, leaves it whole", async (t) => {
  const user = await (await newUser(t)).playsPerson();
  await user.place("h8", "a1", "i8", "a3", "j8", "a5", "k8", "a7", "l8");
  await user.press("Previous move");
  await user.seesStones(8);
  await user.press("Last move");
  await user.seesStones(9);
  await user.press("Take back");
  await user.sees("Black to move.");
  await user.place("o1");
  await user.go("Games");
  await user.sees("9 moves · Black wins");
  await user.sees("9 moves · Unfinished");
});

test("taking a move back keeps the variations beside it, and an edit of the game can be undone", async (t) => {
  const user = await (await newUser(t)).playsPerson();
  await user.place("h8", "i9", "j7");
  await user.press("Analyse this game");
  await user.press("Previous move");
  await user.place("a1");
  await user.press("Mirror");
  await user.sees("The game is now a study.");
  await user.press("Undo the edit");
  await user.go("Play");
  await user.press("Take back");
  await user.seesStones(2);
  assert.match(String(await user.save("SGF")), /;B\[hh\]\s*\(;W\[ig\]\)\s*\(;W\[ig\];B\[ao\]\)/);
});

test("a variation comes back from the bin to its place, and a game from a position outlasts a reload", async (t) => {
  const user = await newUser(t, "#moves=h8i9j7");
  await user.seesStones(3);
  await user.press("Delete from here");
  await user.reload();
  await user.press("Restore 3. j7");
  await user.seesStones(3);
  assert.doesNotMatch(String(await user.save("SGF")), /\(;[BW]/);
  await user.press("Play from here");
  await user.playsPerson();
  await user.reload();
  await user.sees("Player 2");
  await user.seesStones(3);
});

test("the game that is deleted goes to the bin, and comes back as itself", async (t) => {
  const user = await (await newUser(t)).playsPerson();
  await user.place("h8");
  await user.go("Games");
  await user.sees("1 move ·");
  await user.entry(/^Delete/).click();
  await user.press("Undo");
  await user.lists("Games", 1);
  await user.go("Play");
  await user.place("a1");
  await user.go("Games");
  await user.sees("2 moves");
  await user.lists("Games", 1);
  await user.entry(/^Delete/).click();
  await user.lists("Bin", 1);
  await user.go("Play");
  await user.sees("Click the board to begin.");
  await user.reload();
  await user.go("Games");
  await user.lists("Bin", 1);
  await user.lists("Games", 0);
  await user.press("Empty the bin");
  await user.press("Delete for good");
  await user.lists("Bin", 0);
});

test("two tabs add to one set of puzzles, which is still open after a reload", async (t) => {
  const first = await newUser(t);
  const second = await first.newTab();
  const games = ["h8 a1 i8 a3 j9 a5 j10 a7 j8 j7 k8 g8 l8", "h8 o1 i8 o3 j9 o5 j10 o8 j8 j7 k8 g8 l8"];
  for (const user of [first, second]) {
    await user.page.bringToFront();
    await user.go("Puzzles");
    await user.choose("From", "My games");
    await user.sees("There are none here yet.");
  }
  let total = 0;
  for (const user of [first, second]) {
    await user.page.bringToFront();
    await user.openText(games.pop());
    await user.seesStones(13);
    await user.go("Puzzles");
    await user.press("Find puzzles in my games");
    await user.go("Games");
    total += Number((await user.page.getByText(/^Found [1-9].* in 1 new game/).innerText()).split(" ")[1]);
    await user.go("Puzzles");
  }
  await second.reload();
  await second.sees(`0 of ${total} are solved`);
});

test("a second tab shares a game's clock, and no tab runs it out", async (t) => {
  const first = await timedGame(t, "1 min + 0 s");
  const second = await first.newTab();
  await second.place("a1");
  await first.reads("a1", /White 2/);
  await second.go("Games");
  await first.page.bringToFront();
  await first.go("Games");
  await first.go("Play");
  await first.place("b2");
  await first.finds(async () => (await clocks(first))[1] < 58, true);
  await second.page.bringToFront();
  await second.go("Play");
  await second.reads("b2", /Black 3/);
  assert((await clocks(second))[1] < 58);
  await second.go("Games");
  await second.lists("Games", 1);
});

test("a reload gives no time back, and a move that is taken back loses its increment", async (t) => {
  const user = await timedGame(t, "30 min + 30 s");
  await user.finds(async () => (await clocks(user))[1] <= 1797, true);
  await user.reload();
  await user.seesStones(1);
  assert((await clocks(user))[1] <= 1797);
  await user.place("a1");
  assert((await clocks(user))[1] > 1800);
  await user.press("Take back");
  await user.seesStones(1);
  assert((await clocks(user))[1] <= 1797);
});

test("the page asks for persistent storage, and everything is saved to a file and loaded again", async (t) => {
  const user = await (await newUser(t)).playsPerson();
  await user.page.evaluate(() => {
    navigator.storage.persist = async () => true;
  });
  await user.place("h8", "i9");
  await user.press("Analyse this game");
  await user.field("Comment").fill("Before");
  await user.go("Games");
  await user.sees("The browser has promised");
  const file = await user.download("Save everything");

  const other = await newUser(t);
  for (const added of ["1 item", "0 items"]) {
    await other.openFile("all.json", file);
    await other.sees(`Added ${added}`);
  }
  await other.entry(/^Player 1/).click();
  await other.place("a1");
  await other.openFile("all.json", file);
  await other.lists("Games", 2);
  await other.openFile("cut.json", file.subarray(0, -9));
  await other.sees("cut.json cannot be opened: it is cut short or damaged.");
  await other.openFile("old.json", readFileSync(new URL("samples/backup-v1.json", import.meta.url)));
  await other.entry(/^Ann – Bob/).click();
  await other.press("Analyse this game");
  await other.finds(() => other.field("Comment").inputValue(), "Before");
});

test("a store of version 1 opens", async (t) => {
  const user = await newUser(t);
  const sample = JSON.parse(readFileSync(new URL("samples/store-v1.json", import.meta.url), "utf8"));
  await user.page.goto(`${url}style/theme.css`);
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
  await user.page.goto(url);
  await user.card("Renju 15×15").waitFor();
  await user.go("Games");
  await user.entry(/^Ann – Pentad/).click();
  await user.reads("i9", /White 2/);
  await user.sees(/^4:[345]\d$/);
  await user.press("Take back");
  await user.seesStones(0);
  await user.go("Games");
  await user.entry(/^Late – Early/).click();
  await user.sees("White wins on time.");
  await user.seesStones(4);
  await user.go("Games");
  await user.entry(/^An old study/).click();
  await user.press("Last move");
  await user.reads("a1", /triangle/);
  await user.go("Review");
  await user.canPress("Keep the lessons as notes");
  await user.go("Puzzles");
  await user.choose("From", "My games");
  await user.sees("1 of 2 are solved");
});
