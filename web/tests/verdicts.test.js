import assert from "node:assert/strict";
import { test } from "node:test";
import { startAll } from "./harness.js";

const { newUser } = await startAll();

async function triesAgain(user, entry, stones) {
  await user.card("Mistakes").getByRole("button", { name: entry }).click();
  await user.press("Try again");
  await user.card("Try again").waitFor();
  await user.seesStones(stones);
}

test("white's mistakes count in freestyle, and the headline, the list and the graph agree", async (t) => {
  const user = await newUser(t);
  await user.reviews("h9 h11 h7 j9 i6 g8 i7 i8 j7 j11 k7 g7 l7");
  const [, number] = (await user.card("Review").innerText()).match(/at move (\d+) \(white/);
  const listed = await user.card("Mistakes").getByRole("listitem").allInnerTexts();
  assert(listed.some((text) => text.startsWith(`${number}. `)));
  assert.equal(await user.page.locator(".graph circle").count(), listed.length);
  assert.deepEqual(await user.page.locator(".graph .scale").allTextContents(), ["100%", "50%", "0%"]);
  await user.entry(/^10\. j11/).click();
  await user.sees("ignores black's open three");
  await triesAgain(user, /^10\. j11/, 9);
  await user.cell("a1").click();
  await user.sees("a1 is no better than j11: black wins by");
  await user.press("Hint");
  await user.page.getByLabel(/suggested/).click();
  await user.sees(/Yes, \w+ holds out longer than j11/);
});

test("a second try must find the win that was missed", async (t) => {
  const user = await newUser(t);
  await user.reviews("h8 g8 i9 g7 g9 i7 h10 h6 h7");
  await user.entry(/^9\. h7/).click();
  await user.sees("there was a win in 3 moves");
  await triesAgain(user, /^9\. h7/, 8);
  await user.cell("f7").click();
  await user.sees("f7 also misses the win in 3 moves");
  await user.cell("h9").click();
  await user.sees("Yes, h9 wins!");
});

test("a puzzle accepts any move that wins, and says what is wrong with a slip", async (t) => {
  const user = await newUser(t);
  await user.go("Puzzles");
  for (const [number, point] of Object.entries({ 84: "n5", 52: "i6", 66: "e8", 104: "e7" })) {
    await user.press(`Puzzle ${number}`);
    await user.sees(`Puzzle ${number} of`);
    await user.cell(point).click();
    await user.sees(`${point} is right, and Pentad answers`);
  }
  await user.cell("e7").click();
  await user.sees("e7 is occupied.");
});

test("an undecided move is not called wrong, and one that is left has no verdict", async (t) => {
  const user = await newUser(t);
  await user.go("Puzzles");
  await user.press("Puzzle 128");
  await user.sees("Puzzle 128 of");
  await user.cell("a1").click();
  await user.sees(/is undecided: .* It goes on looking/);
  await user.go("Games");
  await user.go("Puzzles");
  assert.doesNotMatch(await user.page.locator(".outcome").innerText(), /right|goes on/);
});

test("Review turns to the game that was played last, names it, and goes on in another view", async (t) => {
  const user = await (await newUser(t)).playsPerson();
  // Neither move is a mistake, which the review would open at.
  await user.place("h8", "h9");
  await user.go("Review");
  await user.sees("Where the record ends");
  await user.go("Play");
  await user.press("Resign");
  await user.press("Review the game");
  await user.sees("The game was not lost on the board");
  await user.sees(/^Player 1 – Player 2 .* 2 moves/);
  await user.go("Play");
  await user.press("Play again");
  await user.seesStones(0);
  await user.place("h8", "h9", "i9", "g7", "i7", "i8", "j7");
  await user.press("Resign");
  await user.go("Review");
  await user.sees(/^Player 1 – Player 2 .* 7 moves/);
  await user.go("Games");
  await user.sees("The review is done.");
  await user.lists("Games", 2);
  await user.lists("Studies", 0);
});
