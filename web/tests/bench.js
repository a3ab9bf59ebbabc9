// Measures the page's speed, on the static site and under `pentad web`. It takes the same variables as the tests:
//
//   PENTAD=target/release/pentad node web/tests/bench.js

import { execFileSync } from "node:child_process";
import { PENTAD, startBrowser, startHost, startServer } from "./harness.js";
import { User } from "./user.js";

const ROUNDS = 9;
const [browser, host, server] = await Promise.all([startBrowser(), startHost(), startServer()]);

/** @type {(what: string, times: number[]) => void} */
function report(what, times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  console.log(`${what}: median ${sorted[sorted.length >> 1]} ms, longest ${sorted.at(-1)} ms`);
}

/** @type {(measure: (round: number) => Promise<number>, count?: number) => Promise<number[]>} */
async function repeat(measure, count = ROUNDS) {
  const times = [];
  for (let round = 0; round < count; round++) times.push(await measure(round));
  return times;
}

/** Runs in the page: the time from a click, or from the start of loading, until a selector matches. */
function timeUntil({ click, until }) {
  const start = click ? performance.now() : 0;
  const look = (/** @type {(ms: number) => void} */ resolve) => {
    if (document.querySelector(until)) return resolve(performance.now() - start);
    if (!click) document.querySelector(".live [data-point=h8]")?.click();
    setTimeout(look, 1, resolve);
  };
  if (click) document.querySelector(click).click();
  return new Promise((resolve) => setTimeout(look, 0, resolve));
}

/** Runs in the page: the time from a stop until the search's final event. */
async function timeOfStop(isStatic) {
  const transport = isStatic
    ? (await import("./engine/browser.js")).connect
    : (await import("./engine/socket.js")).connectSocket;
  let [start, hear] = [0, () => {}];
  const engine = await new Promise((resolve) => {
    const it = transport({
      opened: () => resolve(it),
      closed() {},
      heard: (event) => event.final && event.id === 1 && hear(),
    });
  });
  const times = [];
  for (let round = 0; round < 9; round++) {
    engine.send({ id: 1, action: "analyse", moves: "h8i9j7", book: false, time: 60 });
    await new Promise((resolve) => setTimeout(resolve, 500 + 7 * round));
    start = performance.now();
    engine.send({ id: 2, action: "stop", target: 1 });
    await new Promise((resolve) => {
      hear = resolve;
    });
    times.push(performance.now() - start);
  }
  return times;
}

/** Five plies with ten moves each, which are 111,110 moves. */
function largeTree(ply = 0) {
  if (ply === 5) return "";
  const below = largeTree(ply + 1);
  return [..."abcdefghij"].map((column) => `(;${"BW"[ply % 2]}[${column}${"acegi"[ply]}]${below})`).join("");
}

for (const [name, { url }] of Object.entries({ static: host, server })) {
  const loading = await repeat(async () => {
    const page = await browser.newPage();
    await page.goto(url, { waitUntil: "commit" });
    const ms = await page.evaluate(timeUntil, { until: ".stone" });
    await page.close();
    return ms;
  });
  report(`${name}, from loading to the first stone`, loading);

  const user = await User.at(await browser.newPage(), url);
  const { page } = user;
  report(`${name}, from a stop to the final event`, await page.evaluate(timeOfStop, name === "static"));

  await user.openFile("large.sgf", `(;GM[4]SZ[15]${largeTree()})`);
  await user.card("Engine").waitFor();
  await user.sees("111,110 moves");
  await page.evaluate(() => {
    globalThis.freezes = [0];
    new PerformanceObserver((list) => freezes.push(...list.getEntries().map((it) => it.duration))).observe({
      type: "longtask",
    });
  });
  const step = (/** @type {string} */ shown) => async (/** @type {number} */ round) => {
    await page.waitForTimeout(400);
    const [button, until] =
      round % 2 ? ["First move", ".board:not(:has(.stone))"] : ["Last move", ".board:has(.stone)"];
    return page.evaluate(timeUntil, { click: `[aria-label="${button}"]`, until: `${until} ${shown}` });
  };
  report(`${name}, a step in a tree of 111,110 moves`, await repeat(step("svg"), 10));
  report(`${name}, from a step to its first candidates`, await repeat(step(".candidate"), 10));
  console.log(`${name}, the longest task over 50 ms meanwhile: ${await page.evaluate(() => Math.max(...freezes))} ms`);
  await page.close();
}

const page = await browser.newPage();
await page.goto(`${host.url}index.html`);
for (let round = 0; round < 3; round++) {
  const { runs } = JSON.parse(String(execFileSync(PENTAD, ["bench", "--all", "--json"])));
  const native = runs.find((run) => run.instruction_set === "avx2");
  const wasm = await page.evaluate(async () => {
    const engine = await import("./dist/pentad.js");
    await engine.default();
    return JSON.parse(engine.bench());
  });
  const ratio = Math.round((100 * wasm.nodes_per_second) / native.nodes_per_second);
  const words = [wasm, native].map((run) => `${run.instruction_set} ${run.nodes} nodes at ${run.nodes_per_second}/s`);
  console.log(`${words.join(", ")}: ${ratio}%`);
}
await Promise.all([browser.close(), host.stop(), server.stop()]);
