import assert from "node:assert/strict";
import { test } from "node:test";
import { startAll } from "./harness.js";

const { newUser } = await startAll();

async function analyst(t) {
  const user = await newUser(t);
  await user.go("Analyse");
  await user.card("Engine").waitFor();
  return user;
}

test("candidates are live, and a line shows on hover", async (t) => {
  const user = await analyst(t);
  await user.choose("Rule", "Renju");
  await user.place("h8", "i9");
  await user.page
    .getByLabel(/candidate \d+/)
    .first()
    .waitFor();
  await user.sees(/depth \d\d/);
  await user.press("Stop");
  await user.page.getByRole("button", { name: "Stop", disabled: true }).waitFor();
  const line = user.page.locator("button.line").first();
  const [chance, ...moves] = (await line.innerText()).split(/\s+/);
  assert.equal(`${await user.page.getByRole("meter").getAttribute("aria-valuenow")}%`, chance);
  await line.hover();
  await user.page.locator(".ahead").first().waitFor();
  assert.equal(await user.page.locator(".ahead").count(), moves.length);
  await user.findsNoBarrier();
  await line.click();
  await user.reads(moves[0], /Black 3/);
});

test("a stone is not played on, and a game that was forfeited so shows its last position", async (t) => {
  const user = await analyst(t);
  await user.place("h8");
  await user.cell("h8").click();
  await user.sees("the point is occupied");
  assert.equal(await user.card("Moves").getByRole("button", { name: /h8/ }).count(), 1);
  await user.openText("(;GM[4]SZ[15];B[aa];W[bb];B[bb])");
  await user.sees("At move 3 the point is occupied");
  await user.seesStones(2);
});

test("variations, comments and marks are kept, turned and saved", async (t) => {
  const user = await analyst(t);
  await user.place("h8", "i9");
  await user.page.keyboard.press("ArrowLeft");
  await user.seesStones(1);
  await user.place("h9");
  await user.page.getByLabel("Comment").fill("Direct");
  await user.press("Triangle mark");
  await user.cell("a1").click();
  await user.press("Make main line");
  await user.press("Rotate");
  await user.reads("i8", /White 2/);
  await user.press("Mirror");
  await user.page.reload();
  await user.reads("g8", /White 2/);
  assert.match(String(await user.save("SGF")), /;B\[hh\]\s*\(;W\[gh\]C\[Direct\]TR\[oa\]\)\s*\(;W\[gi\]\)/);
  await user.press("Delete from here");
  await user.seesStones(1);
  await user.press("Undo");
  await user.reads("o15", /triangle/);
});

test("in a diagram, a win and the defences to it are found", async (t) => {
  const user = await analyst(t);
  await user.press("Set up Black");
  await user.place("h8", "i8", "j8");
  await user.press("Find a win");
  await user.sees("Black wins.");
  await user.choose("To move", "White");
  await user.sees("For White");
  await user.press("By fours");
  await user.sees("No win by fours for White");
  await user.press("Erase a stone");
  await user.cell("j8").click();
  await user.seesStones(2);
  await user.press("Set up White");
  await user.place("g8", "c3", "d3", "e3");
  await user.press("Set up Black");
  await user.place("j8", "k8");
  await user.press("Defences");
  await user.sees("White has 1 defence");
  await user.reads("l8", /suggested/);
  await user.press("Play from here");
  await user.card("New game").waitFor();
  await user.place("l8");
  await user.seesStones(10);
});

test("a review finds the mistake, which can be tried again", async (t) => {
  const user = await newUser(t);
  // At move 8 the first to make an open four wins, so the verdict is the same at any depth.
  await user.openText("h8 d4 i8 e4 o15 f4 j8 a1 k8 g8 l8");
  await user.seesStones(11);
  await user.go("Review");
  await user.canPress("Keep the lessons as notes");
  await user.page.getByRole("img", { name: /known for 11 of 11/ }).waitFor();
  await user
    .card("Mistakes")
    .getByRole("button", { name: /^8\. a1/ })
    .click();
  await user.seesStones(8);
  await user.findsNoBarrier();
  await user.press("Try again");
  await user.seesStones(7);
  await user.cell("o1").click();
  await user.sees("o1 is no better than a1");
  await user.press("Hint");
  await user.page.getByLabel(/suggested/).click();
  await user.sees(/Yes, \w+ wins/);
  await user.press("Back to the review");
  await user.press("Keep the lessons as notes");
  await user.card("Engine").waitFor();
  assert.match(String(await user.save("SGF")), /W\[ao\][^;]*C\[[^\]]*The win was/);
});

test("a starter puzzle is solved against the engine's defence", async (t) => {
  const user = await newUser(t);
  await user.go("Puzzles");
  await user.sees("Find the win for");
  await user.findsNoBarrier();
  await user.page
    .getByLabel(/^[a-z]\d+$/)
    .first()
    .click();
  await user.sees(/\d is (wrong|undecided): /);
  const outcome = user.page.locator(".outcome:not(.judging)");
  for (let moves = 0; !(await outcome.innerText()).startsWith("Solved"); moves++) {
    assert(moves < 12);
    await user.press("Hint");
    await user.page.getByLabel(/suggested/).click();
  }
  await user.page.reload();
  await user.sees(/^1 of \d+ are solved/);
  await user.sees("Puzzle 2 of");
});

test("puzzles come from the user's own games", async (t) => {
  const user = await newUser(t);
  await user.openText("h8 a1 i8 a3 j9 a5 j10 a7 j8 j7 k8 g8 l8");
  await user.seesStones(13);
  await user.go("Puzzles");
  await user.press("Find puzzles in my games");
  await user.sees(/Found [1-9]\d* new puzzles? in 1 new game/);
  await user.sees("Find the win for black");
});

test("a move is excluded from the analysis by a click, and the bar shows no old value", async (t) => {
  const user = await newUser(t, "#moves=h8a1i8a3j8a5");
  const best = user.page.locator("button.line").first();
  await user.finds(() => best.innerText(), /Win in 2\s+[gk]8/);
  await user.press("Exclude a move from the analysis");
  for (const point of ["g8", "k8"]) await user.cell(point).click();
  await user.sees("without g8 k8");
  await user.reads("g8", /excluded/);
  assert.doesNotMatch(await best.innerText(), /^Win in 2/);
  await user.page.getByLabel("Live analysis").uncheck();
  await user.openText("a1 h8");
  await user.seesStones(2);
  assert.equal(await user.page.getByRole("meter").count(), 0);
  // The tool was the last study's.
  await user.place("b2");
});

test("under an opening rule, the analysis gives the swap and the fifth moves", async (t) => {
  const user = await newUser(t, "#rule=renju&moves=h8h9j10");
  await user.choose("Opening", "RIF");
  await user.sees(/White (stays white|swaps)/);
  await user.place("g8");
  await user.reads("h8", /Black 1/);
  await user.sees("The best fifth moves:");
  assert.equal(await user.page.locator(".offer").count(), 2);
});

test("a stone joins a diagram that has moves, and a row that is set up wins", async (t) => {
  const user = await newUser(t);
  await user.openText("(;GM[4]SZ[15]AB[hh][ih][jh][kh]PL[W]C[Look.];W[aa])");
  await user.press("Set up White");
  await user.place("b2");
  assert.match(String(await user.save("SGF")), /AW\[bn\][^(]*;W\[aa\]\)\s*$/);
  await user.press("Set up Black");
  await user.place("l8");
  await user.card("Moves").getByText("Black wins.").waitFor();
});

test("a proof marks each defence, and is walked through, saved and verified", async (t) => {
  const user = await newUser(t, "#rule=renju&moves=h8h9i9");
  await user.press("Prove Black wins");
  await user.reads("a1", /open/);
  await user.press("Stop the proof");
  await user.sees("It is not known whether Black wins.");
  await user.openText("h8 a1 i9 o2 j8 a15 i8");
  await user.seesStones(7);
  await user.press("Prove Black wins");
  await user.sees("Proved and verified: Black wins.");
  await user.reads("k8", /lost/);
  await user.findsNoBarrier();
  const proof = await user.download("Save the proof");
  await user.press("Walk through");
  await user.sees(/^Proof that black wins/);
  await user.press("Next move");
  await user.seesStones(8);
  await user.sees("The record says that Black wins from here.");
  await user.openFile("cut.proof", proof.subarray(0, -1));
  await user.sees("cut.proof cannot be opened");
  await user.openFile("whole.proof", proof);
  await user.sees("The proof is verified.");
});
