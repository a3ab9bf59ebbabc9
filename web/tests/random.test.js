// Two tabs do random things, and the store is checked against a simple model. PENTAD_SEED picks other things.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startAll } from "./harness.js";

const { newUser } = await startAll();
const STEPS = 250;
/** No five of these are in a row, so no game ends. */
const POINTS = [..."acegikmo"].flatMap((column) => [1, 3, 5, 7, 9, 11, 13, 15].map((row) => column + row));

let seed = Number(process.env.PENTAD_SEED ?? 1);
function pick(choices) {
  seed = (seed * 48271) % 2147483647;
  return choices[seed % choices.length];
}

/** Each document has its title, whether it is in the bin, and the comment after each line of moves. */
const model = [];
const isIn = (line, start) => line === start || line.startsWith(`${start} `);
const movesOf = (line) => line.split(" ").filter(Boolean);
const freePoint = (lines) => pick(POINTS.filter((point) => !lines.some((line) => movesOf(line).includes(point))));

async function open(tab, document) {
  await tab.user.go("Games");
  await tab.user.entry(new RegExp(`^${document.title} `)).click();
  if (document.isGame) await tab.user.press("Analyse this game");
  await tab.user.card("Engine").waitFor();
  await tab.user.page.keyboard.press("Home");
  Object.assign(tab, { document, line: "", undo: null });
  await tab.user.seesStones(0);
}

/** Remembers how to undo an edit. That is certain only until the next change of its document. */
function edit(tab, tabs, change) {
  const undo = { lines: new Map(tab.document.lines), line: tab.line };
  for (const other of tabs) if (other.document === tab.document) other.undo = null;
  tab.undo = change() === false ? null : undo;
}

const ACTIONS = {
  async begin(tab) {
    const [title, point] = [`Study${model.length}`, pick(POINTS)];
    await tab.user.openFile(`${title}.pos`, point);
    await tab.user.sees(title);
    await tab.user.seesStones(1);
    model.push({
      title,
      isBinned: false,
      lines: new Map([
        ["", ""],
        [point, ""],
      ]),
    });
    Object.assign(tab, { document: model.at(-1), line: point, undo: null });
  },
  async play(tab) {
    const [{ user }, title, first] = [tab, `Game${model.length}`, pick(POINTS)];
    const line = `${first} ${freePoint([first])}`;
    await user.go("Play");
    await user.press("Start a new game");
    await user.sees("Click the board to begin.");
    await user.place(...movesOf(line));
    await user.press("Analyse this game");
    await user.field("Title").fill(title);
    model.push({
      title,
      isBinned: false,
      isGame: true,
      end: line,
      lines: new Map([
        ["", ""],
        [first, ""],
        [line, ""],
      ]),
    });
    Object.assign(tab, { document: model.at(-1), line, undo: null });
  },
  async move(tab, tabs) {
    // A move after the end of a game repeats the last one, which this model cannot tell from it.
    if (tab.document.isReviewed || tab.line === tab.document.end) return;
    const point = freePoint([...tab.document.lines.keys()]);
    await tab.user.place(point);
    edit(tab, tabs, () => {
      tab.line = `${tab.line} ${point}`.trim();
      tab.document.lines.set(tab.line, "");
    });
  },
  async type(tab, tabs) {
    const [field, { lines }, word] = [tab.user.field("Comment"), tab.document, pick(["a", "bc", "é<b>"])];
    await tab.user.finds(() => field.inputValue(), lines.get(tab.line));
    await field.press("End");
    await field.pressSequentially(word);
    // Typing in one field is one edit, however often it is taken up again.
    edit(tab, tabs, () => Boolean(lines.set(tab.line, lines.get(tab.line) + word)) && false);
  },
  async back(tab) {
    if (!tab.line) return;
    await tab.user.press("Previous move");
    tab.line = movesOf(tab.line).slice(0, -1).join(" ");
  },
  async prune(tab, tabs) {
    const { line, document } = tab;
    if (!line || (document.end && isIn(document.end, line))) return;
    await tab.user.press("Delete from here");
    edit(tab, tabs, () => {
      for (const other of [...document.lines.keys()]) if (isIn(other, line)) document.lines.delete(other);
    });
  },
  async undo(tab) {
    if (!tab.undo) return;
    await tab.user.press("Undo the edit");
    [tab.document.lines, tab.line, tab.undo] = [tab.undo.lines, tab.undo.line, null];
  },
  async review(tab) {
    if (tab.document.lines.size < 2 || tab.document.lines.size > 4) return;
    await tab.user.go("Review");
    await tab.user.go("Analyse");
    tab.document.isReviewed = true;
  },
  async bin(tab) {
    const document = pick(model);
    await tab.user.go("Games");
    await tab.user.entry(new RegExp(`^${document.isBinned ? "Restore" : "Delete"} ${document.title}\\b`)).click();
    document.isBinned = !document.isBinned;
    await tab.user.lists("Bin", model.filter(({ isBinned }) => isBinned).length);
    tab.document = null;
  },
  async reload(tab) {
    await tab.user.reload();
  },
  async join(tab, tabs) {
    const { document } = tabs.find((other) => other !== tab);
    if (document && !document.isBinned) await open(tab, document);
  },
};
const MIX =
  "begin play move move move move move move type type type type back back prune prune undo undo review bin reload reload join join";

/** The lines of an SGF file, each with its comment. */
function linesOf(sgf) {
  const [lines, forks] = [new Map([["", ""]]), []];
  let line = "";
  for (const [token, name, value] of sgf.matchAll(/[()]|([A-Z]+)\[([^\]]*)\]/g)) {
    if (token === "(") forks.push(line);
    if (token === ")") line = forks.pop();
    if (name === "B" || name === "W") line = `${line} ${value[0]}${112 - value.charCodeAt(1)}`.trim();
    if (name === "B" || name === "W" || name === "C") lines.set(line, name === "C" ? value : "");
  }
  return lines;
}

test("nothing that was shown as done is lost", async (t) => {
  const first = await (await newUser(t)).playsPerson();
  await first.go("Analyse");
  await first.page.getByLabel("Live analysis").uncheck();
  const tabs = [first, await first.newTab()].map((user) => ({ user, document: null, line: "", undo: null }));
  let tab = tabs[0];
  for (let step = 0; step < STEPS; step++) {
    if (pick([true, false, false])) tab = tabs.find((other) => other !== tab);
    await tab.user.page.bringToFront();
    const name = tab.document ? pick(MIX.split(" ")) : "begin";
    try {
      await ACTIONS[name](tab, tabs);
      for (const each of tabs) {
        if (each.document?.isBinned) each.document = null;
        while (each.document && !each.document.lines.has(each.line))
          each.line = movesOf(each.line).slice(0, -1).join(" ");
        if (each.document) await each.user.seesStones(movesOf(each.line).length);
      }
    } catch (cause) {
      throw new Error(`step ${step}, ${name} in ${tab.document?.title} after "${tab.line}"`, { cause });
    }
  }
  await tabs[1].user.page.close();
  await first.reload();
  await first.go("Games");
  await first.lists("Bin", model.filter(({ isBinned }) => isBinned).length);
  for (const document of model) {
    await first.go("Games");
    if (document.isBinned) await first.entry(new RegExp(`^Restore ${document.title} `)).click();
    await open(tabs[0], document);
    assert.deepEqual(linesOf(String(await first.save("SGF"))), document.lines, document.title);
  }
  t.diagnostic(`${model.length} documents, with ${model.reduce((sum, { lines }) => sum + lines.size - 1, 0)} moves`);
});
