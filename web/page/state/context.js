// What each part of the state is given to work with.

/**
 * @typedef {object} Context
 * @property {import("../engine/client.js").Client} engine
 * @property {(job: "review" | "proof") => import("../engine/client.js").Client} helper An engine for long work.
 * @property {import("./store.js").Store} store
 * @property {import("./preferences.js").Preferences} preferences
 * @property {() => void} changed Asks for the page to be drawn again.
 * @property {(work: Promise<unknown>) => void} attempt Tells the user if the work fails, and draws the page after it.
 * @property {(text: string, undo?: () => void) => void} tell Shows a notice.
 */

export {};
