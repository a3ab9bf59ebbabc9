import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, startAll, TOUCH_ONLY } from "./harness.js";

const { newUser } = await startAll();

const focused = (user) => user.page.evaluate(() => document.activeElement.tagName);
const places = (user) =>
  user.page
    .locator(".slots:not(.choices) button")
    .evaluateAll((all) => all.map((it) => [it.textContent, it.offsetLeft, it.offsetTop]));

test("a double click acts once", async (t) => {
  const user = await (await newUser(t)).playsPerson();
  await user.choose("Game", "Connect Four");
  await user.card("Connect Four 7×6").waitFor();
  await user.doubleClick(user.cell("d6"));
  await user.place("a1");
  await user.seesStones(2);
  await user.openText("(;GM[4]SZ[15];B[hh];W[ii];B[jj])");
  await user.seesStones(3);
  await user.doubleClick(user.button("Delete from here"));
  await user.sees("2 moves");
  await user.press("Undo");
  await user.seesStones(3);
  await user.openText("h8");
  await user.seesStones(1);
  await user.go("Games");
  await user.doubleClick(
    user
      .card("Studies")
      .getByRole("button", { name: /^Delete/ })
      .first(),
  );
  await user.lists("Bin", 1);
  await user.lists("Studies", 1);
});

test("a double tap drops one disc", TOUCH_ONLY, async (t) => {
  const user = await (await newUser(t, "", PHONE)).playsPerson();
  await user.choose("Game", "Connect Four");
  await user.card("Connect Four 7×6").waitFor();
  const { x, y } = await user.cell("d6").boundingBox();
  // The second tap waits until the board takes moves again. Its stated time makes it quick on any machine.
  const [devtools, now] = [await user.page.context().newCDPSession(user.page), Date.now() / 1000];
  const touchPoints = [{ x: x + 9, y: y + 9 }];
  for (const timestamp of [now, now + 0.15]) {
    await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
    await user.reads("d1", /Black 1/);
    await user.page.locator(".board.live").waitFor();
  }
  await user.cell("a6").tap();
  await user.reads("a1", /White 2/);
  await user.seesStones(2);
});

test("buttons keep their places, and the focus is never dropped", async (t) => {
  const user = await (await newUser(t)).playsPerson();
  await user.choose("Opening", "Swap2");
  await user.sees("place stone 1");
  const before = await places(user);
  await user.place("h8", "h9", "a1");
  for (const [name, text] of Object.entries({ "Take black": "White to move.", Resign: "by resignation" })) {
    await user.canPress(name);
    await user.button(name).press("Enter");
    await user.sees(name === "Resign" ? text : /to move\.|place stone 4/);
    assert.deepEqual([await places(user), await focused(user)], [before, "BUTTON"]);
  }
  await user.reviews("h8 d4 i8 e4 o15 f4 j8 a1");
  await user.button("Try again").press("Enter");
  await user.card("Try again").waitFor();
  assert.equal(await focused(user), "BUTTON");
});

test("no click is lost while the engine analyses", async (t) => {
  const user = await newUser(t, "#rule=renju&moves=h8");
  await user.seesStones(1);
  const points = ["a1", "c3", "e5", "a7", "c9", "e11", "o1", "m3"];
  await user.page.evaluate((points) => {
    for (const point of points) document.querySelector(`[data-point=${point}]`).click();
  }, points);
  await user.reads("m3", /Black 9/);
});

test("a notice covers nothing, and leaves", async (t) => {
  const user = await newUser(t, "#moves=h8");
  await user.cell("h8").click();
  await user.sees("the point is occupied");
  for (const part of [".board", ".stepper", ".tools", ".notice"])
    assert(await user.isInSight(user.page.locator(part)), part);
  const [panel, notice] = await Promise.all([".panel", ".notice"].map((it) => user.page.locator(it).boundingBox()));
  assert(panel.y + panel.height <= notice.y);
  await user.place("a1");
  assert.equal(await user.page.locator(".notice").count(), 0);
  await user.cell("h8").click();
  await user.sees("the point is occupied");
  await user.page.locator(".notice").waitFor({ state: "detached" });
});

for (const [size, options] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  test(`on a ${size}, the board and the next action are in sight together`, async (t) => {
    const user = await newUser(t, "", options);
    const sees = async (...names) => {
      assert(await user.isInSight(user.page.locator(".board")));
      for (const name of names) assert(await user.isInSight(user.button(name)), name);
    };
    await user.sees("Click the board");
    await sees("Take back", "Play again", "New game", ...(options.hasTouch ? ["Confirm"] : []));
    await user.reviews("h8 d4 i8 e4 o15 f4 j8 a1");
    await user.entry(/^8\. a1/).click();
    await user.finds(() => user.isInSight(user.button("Try again")), true);
    await sees("Previous move");
    await user.go("Analyse");
    await user.field("Title").fill("Far down");
    await sees("Erase a stone", "Letter mark", "Undo the edit");
    await user.go("Puzzles");
    await user.press("Puzzle 99");
    await user.sees("Puzzle 99 of");
    await user.finds(() => user.isInSight(user.page.locator(".outcome")), true);
    await sees("Hint");
  });
}

test("with large text on a phone, nothing overlaps or leaves the side", async (t) => {
  const user = await newUser(t, "#moves=h8i9", PHONE);
  await user.page.evaluate(() => document.documentElement.style.setProperty("font-size", "30px"));
  for (const mode of ["Play", "Analyse", "Review", "Puzzles", "Games"]) {
    await user.go(mode);
    await user.card({ Play: "New game", Analyse: "Engine" }[mode] ?? mode).waitFor();
    const spilling = (all) =>
      all.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent.slice(0, 40));
    assert.deepEqual(
      await user.page.locator("html, .panel, nav button, .slots button").evaluateAll(spilling),
      [],
      mode,
    );
  }
});
