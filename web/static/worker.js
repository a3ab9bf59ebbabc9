// Runs the engine as WebAssembly. web/page/engine/workers.js is the other end.

import load, { answer } from "./pentad.js";

/** A look at the permit takes about a millisecond, so this gap costs a few percent of the speed. */
const LOOKING_GAP_MS = 25;
/** The engine asks far more often than it is worth reading the clock. */
const QUESTIONS_PER_CLOCK = 4;

let [permit, nextLook, questions, panic] = ["", 0, 0, ""];

function isRevoked() {
  try {
    const look = new XMLHttpRequest();
    look.open("GET", permit, false);
    look.send();
    return false;
  } catch {
    return true;
  }
}

const host = {
  emit: (/** @type {string} */ event) => postMessage(event),
  isStopped() {
    if (questions++ % QUESTIONS_PER_CLOCK !== 0 || performance.now() < nextLook) return false;
    const isStopped = isRevoked();
    nextLook = performance.now() + LOOKING_GAP_MS;
    return isStopped;
  },
  notePanic(/** @type {string} */ message) {
    panic = message;
  },
};
Object.assign(globalThis, { host });

const loading = load();

self.onmessage = async ({ data }) => {
  try {
    await loading;
    // A search may have been stopped while it waited, so its first look is at once.
    [permit, nextLook, questions] = [data.permit, data.isSearch ? 0 : Infinity, 0];
    answer(data.line);
  } catch (error) {
    self.onmessage = null;
    postMessage({ failure: panic || String(error) });
  }
};
