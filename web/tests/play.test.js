import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, SERVER_ONLY, TOUCH_ONLY, startAll, startServer, visit } from "./harness.js";

const { browser, newUser } = await startAll();

const twoPeople = async (t, options) => (await newUser(t, "", options)).playsPerson();

test("one click starts a game, with a hint, a take-back, a reload and a resignation", async (t) => {
  const user = await newUser(t);
  await user.findsNoBarrier();
  await user.place("h8");
  await user.seesStones(2);
  await user.press("Hint");
  await user.page.getByLabel(/suggested/).waitFor();
  assert.match(await user.page.locator(".hint").innerText(), /[a-o]\d+/i);
  await user.place("a1");
  await user.seesStones(4);
  await user.press("Take back");
  await user.seesStones(2);
  await user.page.reload();
  await user.seesStones(2);
  await user.press("Resign");
  await user.sees("White wins by resignation.");
  await user.findsNoBarrier();
});

test("a foul is marked and refused, and five win", async (t) => {
  const user = await twoPeople(t);
  await user.choose("Rule", "Renju");
  await user.card("Renju 15×15").waitFor();
  await user.place("h8", "a1", "g8", "a3", "f6", "a5", "f7", "a7");
  await user.reads("f8", /forbidden: double three/);
  await user.cell("f8").click();
  await user.page.getByRole("alert").getByText("double three").waitFor();
  await user.place("i8", "o1", "j8", "o3", "k8");
  await user.sees("Black wins.");
  assert.equal(await user.page.locator(".winning").count(), 5);
  assert.equal((await user.page.locator("main").innerText()).match(/black wins/gi).length, 1);
});

test("the engine plays tic-tac-toe first, and Connect Four on another board", async (t) => {
  const user = await newUser(t);
  await user.choose("Game", "Connect Four");
  await user.card("Connect Four 7×6").waitFor();
  await user.choose("Width", "8");
  await user.card("Connect Four 8×6").waitFor();
  await user.choose("Game", "Tic-tac-toe");
  await user.card("Tic-tac-toe 3×3").waitFor();
  await user.choose("You play", "Second");
  await user.seesStones(1);
  await user.sees("Click the board to begin.");
  await user.choose("Game", "Connect Four");
  await user.card("Connect Four 7×6").waitFor();
  await user.seesStones(1);
  await user.cell("a6").click();
  await user.seesStones(3);
  assert.equal(await user.page.getByLabel(/^column 1, row [12], White 2/).count(), 1);
});

test("two people are led through Soosõrv-8", async (t) => {
  const user = await twoPeople(t);
  await user.choose("Rule", "Renju");
  await user.choose("Opening", "Soosõrv-8");
  await user.sees("Player 1: place stone 1 (black).");
  await user.place("h8", "h9", "j10");
  await user.press("Take white");
  await user.sees("Player 2: place stone 4 (white).");
  await user.place("g8");
  await user.press("Declare 2");
  await user.press("Take black");
  for (const [index, point] of ["g7", "g9"].entries()) {
    await user.sees(`offer fifth move ${index + 1} of 2`);
    await user.cell(point).click();
  }
  await user.sees("Player 2: keep one of the offered moves.");
  assert.deepEqual(await user.page.locator(".offer").allTextContents(), ["A", "B"]);
  await user.findsNoBarrier();
  await user.place("g9", "a1");
  await user.seesStones(6);
});

test("the engine opens under Swap2, and plays the colour that is left", async (t) => {
  const user = await newUser(t);
  await user.choose("Opening", "Swap2");
  await user.sees("place stone 1");
  await user.choose("You play", "Second");
  await user.press("Take black");
  await user.seesStones(4);
  await user.sees("White · casual");
});

test("a clock that runs out loses the game", async (t) => {
  const user = await twoPeople(t);
  await user.page.clock.install();
  await user.page.reload();
  await user.choose("Clock", "1 min + 0 s");
  await user.sees("1:00");
  await user.place("h8");
  await user.page.clock.runFor(200);
  await user.page.clock.fastForward(61_000);
  await user.sees("Black wins on time.");
  assert.match(String(await user.save("SGF")), /RE\[B\+T/);
});

test("on a phone a first tap only aims", TOUCH_ONLY, async (t) => {
  const user = await twoPeople(t, { ...PHONE, colorScheme: "dark" });
  await user.cell("g7").tap();
  await user.cell("h8").tap();
  await user.button("Confirm h8").waitFor();
  await user.cell("h8").tap();
  await user.reads("h8", /Black 1/);
  await user.cell("o15").tap();
  await user.button("Confirm o15").tap();
  await user.reads("o15", /White 2/);
  await user.seesStones(2);
  for (const mode of ["Play", "Analyse", "Review", "Puzzles", "Games"]) {
    await user.go(mode);
    await user.card(mode === "Play" ? "New game" : mode === "Analyse" ? "Engine" : mode).waitFor();
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360, mode);
    await user.findsNoBarrier();
  }
});

test("a person may be called Engine, and the first click after the name counts", async (t) => {
  const user = await newUser(t);
  await user.choose("Opponent", "Full strength");
  await user.sees("White · full strength");
  await user.field("Your name").pressSequentially("Engine");
  await user.cell("a1").click();
  await user.seesStones(2);
  assert.deepEqual(await user.page.locator(".player strong").allInnerTexts(), ["Engine", "Pentad"]);
});

test("only terms that the engine accepts are offered, and Play again takes them", async (t) => {
  const user = await twoPeople(t);
  await user.place("h8");
  await user.press("Resign");
  await user.choose("Game", "Connect Four");
  await user.choose("Width", "12");
  const heights = () => user.page.getByRole("combobox", { name: "Height" }).locator("option").allTextContents();
  await user.finds(heights, ["4", "5", "6", "7", "8", "9"]);
  await user.press("Play again");
  await user.card("Connect Four 12×6").waitFor();
  assert.deepEqual((await user.page.locator(".coordinates text").allTextContents()).slice(8), ["9", "10", "11", "12"]);
  await user.choose("Game", "Gomoku");
  await user.choose("Rule", "Renju");
  await user.choose("Opening", "RIF");
  await user.choose("Width", "7");
  await user.card("Renju 7×7").waitFor();
  assert.equal(await user.page.getByRole("option", { name: "RIF" }).count(), 0);
});

test("the keyboard alone plays", async (t) => {
  const user = await newUser(t);
  const { keyboard } = user.page;
  for (let stops = 0; stops < 9; stops++) await keyboard.press("Tab");
  for (const key of ["ArrowUp", "ArrowRight", "ArrowRight", "Enter"]) await keyboard.press(key);
  await user.reads("j9", /Black 1/);
  await user.page
    .getByRole("status")
    .getByText(/Pentad plays [a-o]\d+/)
    .waitFor();
});

test("the page keeps the game while the server is away, and reconnects", SERVER_ONLY, async (t) => {
  let own = await startServer();
  t.after(() => own.stop());
  const user = await visit(t, browser, own.url);
  await user.place("h8");
  await user.seesStones(2);
  await own.stop();
  await user.sees("The connection to Pentad is lost");
  await user.cell("a1").click();
  own = await startServer("--port", new URL(own.url).port);
  await user.seesStones(4);
  assert.equal(await user.page.getByRole("alert").innerText(), "");
});
