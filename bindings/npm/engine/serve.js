// Answers a worker's jobs with the engine. workers.js is the other end.

import { answer } from "../dist/pentad.js";

/** In a browser, a look at the permit takes about a millisecond, so this gap costs a few percent of the speed. */
const LOOKING_GAP_MS = 25;
/** The engine asks far more often than it is worth reading the clock. */
const QUESTIONS_PER_CLOCK = 4;

/**
 * Gives what takes each job. An event goes back as text, and a failure as an object, after which no job is answered.
 * @param {Promise<unknown>} loading
 * @param {(message: unknown) => void} post
 * @param {(permit: any) => boolean} isRevoked
 */
export function serve(loading, post, isRevoked) {
  /** @type {unknown} */
  let permit;
  let [nextLook, questions, panic, hasFailed] = [0, 0, "", false];
  const host = {
    emit: post,
    isStopped() {
      if (questions++ % QUESTIONS_PER_CLOCK !== 0 || performance.now() < nextLook) return false;
      const isStopped = isRevoked(permit);
      nextLook = performance.now() + LOOKING_GAP_MS;
      return isStopped;
    },
    notePanic(/** @type {string} */ message) {
      panic = message;
    },
  };
  Object.assign(globalThis, { host });
  return async (/** @type {{line: string, permit: unknown, isSearch: boolean}} */ job) => {
    try {
      await loading;
      // A search may have been stopped while it waited, so its first look is at once.
      [permit, nextLook, questions] = [job.permit, job.isSearch ? 0 : Infinity, 0];
      if (!hasFailed) answer(job.line);
    } catch (error) {
      if (!hasFailed) post({ failure: panic || String(error) });
      hasFailed = true;
    }
  };
}
